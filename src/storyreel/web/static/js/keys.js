// Keyboard shortcuts. Each is also a button, so none has to be learned.

import { h } from "./dom.js";
import { dialog } from "./notices.js";

const TYPED_IN = "input:not([type=range], [type=checkbox]), select:not([data-shortcuts]), textarea";
const PRESSED_BY_SPACE = "select, [type=checkbox]";

/** `shortcuts` is a list of [key, what it does, function]. Returns a function that shows them. */
export function listenForKeys(shortcuts, signal) {
  const row = ([key, label]) => [h("dt", h("kbd", key)), h("dd", label)];
  const help = () => dialog("Keyboard", h("dl.shortcuts", all.map(row)));
  const all = [...shortcuts, ["?", "Show this list", help]];

  const isTyping = ({ target }) => target.matches(TYPED_IN) || document.querySelector("dialog");

  function onKey(event) {
    const { target, key } = event;
    // Space plays wherever the focus is, so that it never repeats the last click. Enter presses a button.
    const taken = key.startsWith("Arrow") ? target.matches("input, select") : key === " " && target.matches(PRESSED_BY_SPACE);
    if ((isTyping(event) && key !== "Escape") || document.querySelector("dialog") || taken || event.defaultPrevented || event.altKey) return;
    const shortcut = all.find(([name]) => name === keyName(event)) ?? (digitOf(event) && all.find(([name]) => name === "0-9"));
    // A letter would otherwise pick from the list.
    if (target.matches("select") && key.length === 1 && !event.ctrlKey && !event.metaKey) event.preventDefault();
    if (!shortcut) return;
    event.preventDefault();
    if (!event.repeat || key.startsWith("Arrow")) shortcut[2](event);
  }

  addEventListener("keydown", onKey, { signal });
  // Firefox presses a focused button when Space is let go.
  addEventListener("keyup", (event) => event.key === " " && !isTyping(event) && !event.target.matches(PRESSED_BY_SPACE) && event.preventDefault(), { signal });
  return help;
}

/** The digit on the key, even with Shift held. */
export const digitOf = ({ key, code, ctrlKey, metaKey, shiftKey }) => !ctrlKey && !metaKey && (key.match(/^\d$/)?.[0] ?? (shiftKey && code.match(/^Digit(\d)$/)?.[1]));

function keyName({ key, ctrlKey, metaKey, shiftKey }) {
  const name = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" }[key] ?? key.toUpperCase();
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}
