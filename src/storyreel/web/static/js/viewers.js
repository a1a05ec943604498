// Whose reel this is. Each viewer has a profile, and keeps and drops of their own.

import { fill, h } from "./dom.js";
import { formDialog } from "./notices.js";

export function viewerPicker(session) {
  // No viewer's id holds a slash.
  const ACTIONS = { "/new": ["Someone new…", add], "/rename": ["Rename…", rename], "/remove": ["Remove…", remove] };
  const select = h("select", { onchange, "aria-label": "Reel for" });
  const name = () => session.viewers[session.viewer];
  let drawn;

  async function onchange() {
    const { value } = select;
    if (ACTIONS[value]) ACTIONS[value][1]();
    else await session.switchViewer(value);
    select.value = session.viewer;
  }

  function draw() {
    const viewers = Object.entries(session.viewers);
    const option = ([value, label]) => h("option", { value }, label);
    const actions = Object.entries(ACTIONS).map(([value, [label]]) => option([value, label]));
    if (drawn !== (drawn = JSON.stringify(viewers))) fill(select, viewers.map(option), h("optgroup", { label: "Viewers" }, actions));
    select.value = session.viewer;
  }

  function askName(title, label, action, value) {
    const input = h("input", { required: true, pattern: ".*\\S.*", maxlength: 60, "aria-label": "Name", value });
    formDialog(title, input, label, () => session.change(action, () => ({ name: input.value })));
    input.select();
  }

  function add() {
    askName("Who is watching?", "Add viewer", "add-viewer");
  }

  function rename() {
    askName(`Rename ${name()}`, "Rename", "rename-viewer", name());
  }

  function remove() {
    const text = "Their taste, and their keeps, drops and trims in every recording, will be deleted. This cannot be undone.";
    formDialog(`Remove ${name()}?`, h("p", text), "Remove", () => session.change("remove-viewer"));
  }

  session.on("cut", draw);
  draw();
  return h("label.viewer", h("span.quiet", "Reel for"), select);
}
