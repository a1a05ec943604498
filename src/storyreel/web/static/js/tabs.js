// A panel that shows one of several parts. All stay in the page, so each keeps what was typed in it.
// A part gets the event "shown" when it comes into view.

import { h } from "./dom.js";
import { stored } from "./stored.js";

/** `parts` maps a name to its element; empty ones are left out. Returns the element, and `show(name)`. */
export function tabs(selector, label, parts, key) {
  const names = Object.keys(parts).filter((name) => parts[name]);
  const last = stored(key, sessionStorage);
  const buttons = names.map((name) => h("button.tab", { onclick: () => show(name), "data-key": `tab ${name}` }, name));

  function show(chosen) {
    last.set(chosen);
    names.forEach((name, index) => {
      buttons[index].ariaPressed = name === chosen;
      parts[name].hidden = name !== chosen;
    });
    parts[chosen].dispatchEvent(new Event("shown"));
  }

  show(names.includes(last.get()) ? last.get() : names[0]);
  return { element: h(`${selector}.panel.tabbed`, { "aria-label": label }, h("nav", buttons), names.map((name) => parts[name])), show };
}
