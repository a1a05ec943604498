// Whose reel this is. Each viewer has a profile, and keeps and drops of their own.

import { fill, h } from "./dom.js";
import { dialog } from "./notices.js";

export function viewerPicker(session) {
  const select = h("select", { onchange: () => (select.value ? session.switchViewer(select.value) : askName()) });

  function draw() {
    const option = ([viewer, name]) => h("option", { value: viewer, selected: viewer === session.cut.viewer }, name || "Me");
    fill(select, Object.entries(session.viewers).map(option), h("option", { value: "" }, "Someone new…"));
  }

  function askName() {
    draw();
    const input = h("input", { required: true, pattern: ".*\\S.*", maxlength: 60, autofocus: true, "aria-label": "Name" });
    const onsubmit = (event) => {
      event.preventDefault();
      box.close();
      session.switchViewer(input.value);
    };
    const box = dialog("Who is watching?", h("form.row", { onsubmit }, input, h("button.primary", "Add viewer")));
  }

  session.on("taste", draw);
  draw();
  return h("label.viewer", h("span.quiet", "Reel for"), select);
}
