// Short messages, dialogs, and the progress of long work.

import { fill, h } from "./dom.js";
import { Cancelled } from "./errors.js";
import { forPage } from "./format.js";
import { iconButton } from "./icons.js";

const toastBox = document.getElementById("toast");
const tray = document.getElementById("tray");
let fading;

/** `action` is an optional `{label, run}`. */
export function toast(text, action, kind = "news") {
  const close = () => fill(toastBox);
  const button = action && h("button.link", { onclick: () => (close(), action.run()) }, action.label);
  fill(toastBox, h(`.toast.${kind}`, h("span", text), button, iconButton("close", "Dismiss", close)));
  clearTimeout(fading);
  fading = setTimeout(close, kind === "news" ? 8000 : 30000);
}

export function complain(error, action) {
  if (!(error instanceof Cancelled)) toast(forPage(error.message), action, "trouble");
}

/** A modal dialog, which removes itself when it closes. */
export function dialog(title, content, { closable = true } = {}) {
  const opener = document.activeElement.dataset.key;
  function onclose() {
    box.remove();
    // The button that opened it may have been redrawn since.
    if (opener && document.activeElement === document.body) document.querySelector(`[data-key="${CSS.escape(opener)}"]`)?.focus({ preventScroll: true });
  }
  const box = h(
    "dialog",
    { "aria-label": title, onclose },
    h("header", h("h2", title), closable && iconButton("close", "Close", () => box.close())),
    content,
  );
  document.body.append(box);
  box.showModal();
  return box;
}

/** A dialog around a form. `save()` may resolve to false, which keeps it open with all that was typed. */
export function formDialog(title, content, label, save, ...buttons) {
  const refusal = h("p.note.trouble", { hidden: true, role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    if ((await save()) !== false) return box.close();
    // A modal dialog would dim the message.
    Object.assign(refusal, { textContent: toastBox.querySelector(".trouble span")?.textContent ?? "" });
    refusal.hidden = !refusal.textContent;
    fill(toastBox);
  };
  const box = dialog(title, h("form.fields", { onsubmit }, content, refusal, h("footer", buttons, h("button.primary", label))));
  box.querySelector("input, textarea, select")?.focus();
  return box;
}

export function progressBar() {
  const [label, figure, bar] = [h("span"), h("span.quiet"), h("progress", { "aria-label": "Progress" })];
  let stop;
  const cancel = () => {
    button.disabled = true;
    stop();
  };
  const button = h("button", { onclick: cancel }, "Cancel");
  const update = ({ stage, done, cancel }) => {
    stop = cancel;
    label.textContent = button.disabled ? "Stopping" : stage || "Working";
    figure.textContent = done ? `${Math.floor(100 * done)}%` : "";
    if (done) bar.value = done;
    else bar.removeAttribute("value");
  };
  return { element: h(".progress", h("p", label, figure), bar, button), update, cancel };
}

/** Run `task(onProgress)`. If the work is long, its progress shows in a corner, and takes no focus. */
export async function inBackground(task) {
  const bar = progressBar();
  try {
    return await task((progress) => (bar.update(progress), bar.element.isConnected || tray.append(bar.element)));
  } finally {
    bar.element.remove();
  }
}

/** Run `task(onProgress)`. A dialog appears only if the work turns out to be long. */
export async function withProgress(title, task) {
  const bar = progressBar();
  let box;
  try {
    return await task((progress) => {
      bar.update(progress);
      if (box) return;
      box = dialog(title, bar.element, { closable: false });
      box.addEventListener("cancel", (event) => (event.preventDefault(), bar.cancel()));
    });
  } finally {
    box?.close();
  }
}
