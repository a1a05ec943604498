// The options of a run, as the server lists them. Saving opens the recording again with them.

import { h } from "./dom.js";
import { dialog } from "./notices.js";

const READERS = { number: Number, list: (text) => text.split(",").map((item) => item.trim()).filter(Boolean) };

export function optionsDialog(listed, reopen) {
  // Those for posting are listed last, and are wanted most.
  const first = listed.findIndex(({ name }) => name === "aspect");
  const options = [...listed.slice(first), ...listed.slice(0, first)];
  const inputs = options.map(({ kind, metavar, value }) =>
    kind === "switch" ? h("input", { type: "checkbox", checked: Boolean(value) }) : h("input", {
      type: kind === "number" ? "number" : "text",
      value: [value ?? []].flat().join(", "),
      placeholder: kind === "file" ? "a name in your folder" : metavar.toLowerCase() + (kind === "list" ? ", …" : ""),
    }),
  );
  const onsubmit = (event) => {
    event.preventDefault();
    box.close();
    const read = ({ name, kind }, index) => {
      if (kind === "switch") return [name, inputs[index].checked || null];
      const text = inputs[index].value.trim();
      return [name, text ? (READERS[kind] ?? String)(text) : null];
    };
    reopen(Object.fromEntries(options.map(read)));
  };
  const row = ({ label, help }, index) => h("label", h("span", label, h("small.quiet", help)), inputs[index]);
  const box = dialog("Options", h("form.options", { onsubmit }, options.map(row), h("footer", h("button.primary", "Apply"))));
}
