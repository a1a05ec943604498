// Building elements. Strings only ever become text nodes, so a name or a feed's words cannot be markup.

/** `h("p.quiet", {onclick, hidden}, ...children)`; the attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") setStyle(element, value);
    else if (name === "classes") for (const [key, on] of Object.entries(value)) element.classList.toggle(key, !!on);
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(rest));
  return element;
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function setStyle(element, style) {
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
}

/**
 * Replace an element's children. The focus, and any text being typed, stay with the control of the same
 * `data-key`. While a button inside is held down it waits, as the click would be lost with that button.
 */
export function fill(element, ...children) {
  if (pressed && element.contains(pressed)) return void postponed.set(element, children);
  postponed.delete(element);
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  const typed = [...element.querySelectorAll("input[data-key]:not([type=checkbox])")].filter((input) => input.value !== input.defaultValue);
  const keyed = (key) => element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const row = key ? [...element.querySelectorAll("li")].indexOf(document.activeElement.closest("li")) : -1;
  element.replaceChildren(...present(children));
  for (const { dataset, value } of typed) Object.assign(keyed(dataset.key) ?? {}, { value });
  // A button that has gone leaves the focus in its row of the list.
  const inRow = () => row >= 0 && [...element.querySelectorAll("li")].slice(0, row + 1).at(-1)?.querySelector("button");
  if (key) (keyed(key) || inRow() || null)?.focus({ preventScroll: true });
}

let pressed = null;
const postponed = new Map();

function release() {
  pressed = null;
  for (const [element, children] of postponed) fill(element, ...children);
}

addEventListener("pointerdown", ({ target, button }) => (pressed = button ? null : target.closest("button")), true);
addEventListener("click", release, true);
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => setTimeout(release), true);

/** A handler for a button that ignores the second click of a double click, which may land on another item. */
export const once = (act) => (event) => event.detail > 1 || act(event);

/** A labelled control. */
export const field = (label, control, help) => h("label.field", h("span", label, help && h("small.quiet", help)), control);

/** A drop-down of `[value, label]` pairs. */
export function select(attributes, pairs, chosen) {
  return h("select", attributes, pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

export const percent = (share) => `${100 * share}%`;
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

const present = (children) => children.flat(Infinity).filter(Boolean);
