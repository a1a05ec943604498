// Signs that the files are not the ones that were meant, which must not be missed.

import { h } from "./dom.js";

export function troubles({ recording }) {
  const back = h("a.link", { href: "#" }, "Choose other files");
  return recording.troubles.length > 0 && h(".troubles", { role: "alert" }, h("div", recording.troubles.map((text) => h("p", text))), back);
}
