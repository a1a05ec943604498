// Nothing is downloaded until the user has seen its size and agreed.

import { h } from "./dom.js";
import { Cancelled } from "./errors.js";
import { dialog } from "./notices.js";

/** Resolves to whether the user allows it. Closing the dialog cancels the work that asked. */
export function askToDownload({ name, size, purpose }) {
  return new Promise((resolve, reject) => {
    const answer = (allowed) => () => (resolve(allowed), box.close());
    const box = dialog(`Download ${size}?`, [
      h("p", `storyreel needs the model ${name} from Hugging Face, ${purpose}. It is downloaded once, and nothing of yours is sent.`),
      h("footer", h("button", { onclick: answer(false), autofocus: true }, "Do without"), h("button.primary", { onclick: answer(true) }, `Download ${size}`)),
    ]);
    box.addEventListener("close", () => reject(new Cancelled()));
  });
}
