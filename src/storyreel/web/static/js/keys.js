// Keyboard shortcuts. Each is also a button, so none has to be learned.

import { h } from "./dom.js";
import { dialog } from "./notices.js";

/** `shortcuts` is a list of [key, what it does, function]. Returns a function that shows them. */
export function listenForKeys(shortcuts, signal) {
  const row = ([key, label]) => [h("dt", h("kbd", key)), h("dd", label)];
  const help = () => dialog("Keyboard", h("dl.shortcuts", all.map(row)));
  const all = [...shortcuts, ["?", "Show this list", help]];

  function onKey(event) {
    const { target, key } = event;
    const typing = target.matches("input:not([type=range]), select") || document.querySelector("dialog");
    // A focused control keeps the keys that are its own.
    const taken = key === " " ? target.matches("button") : key.startsWith("Arrow") && target.matches("input");
    if (typing || taken || event.defaultPrevented || event.altKey) return;
    const shortcut = all.find(([name]) => name === keyName(event));
    if (!shortcut) return;
    event.preventDefault();
    if (!event.repeat || key.startsWith("Arrow")) shortcut[2]();
  }

  addEventListener("keydown", onKey, { signal });
  return help;
}

function keyName({ key, ctrlKey, metaKey, shiftKey }) {
  const name = { " ": "Space", ArrowLeft: "←", ArrowRight: "→" }[key] ?? key.toUpperCase();
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}
