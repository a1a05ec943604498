// A reel's shape, captions, titles, logo and music. The player previews each as it is chosen.

import { field, h } from "./dom.js";
import { filePicker } from "./files.js";

export const FINISHING = ["aspect", "captions", "titles", "heading", "logo", "music", "brand"];
const SHAPES = [[null, "As filmed"], ["9:16", "9:16"], ["4:5", "4:5"], ["1:1", "1:1"], ["16:9", "16:9"]];

export function finishPanel(session) {
  const spec = (name) => session.recording.options.find((option) => option.name === name);
  const unconfirmed = new Set();
  const shapes = SHAPES.map(([value, label]) => h("button.chip", { onclick: () => set("aspect", value) }, label));
  const switches = ["captions", "titles"].map((name) => [name, h("input", { type: "checkbox", onchange: ({ target }) => set(name, target.checked) })]);
  const heading = h("input", { maxlength: 200, placeholder: "Highlights", onchange: () => set("heading", heading.value.trim()) });
  const pickers = ["logo", "music", "brand"].map((name) => [name, filePicker(spec(name), (value) => set(name, value))]);
  const follow = h("button.link", { onclick: () => session.changeClip("crop", session.clip, { centre: null }) }, "Let this clip’s crop follow the subject");
  const hint = h("p.quiet", "The crop follows the subject. Drag the frame on the picture to hold it in one place for a clip.");
  let drawn = {};

  /** A choice shows at once, and the answer to an earlier one does not take it back. */
  async function set(name, value) {
    const change = { [name]: value || null };
    unconfirmed.add(change);
    draw();
    await session.setOptions(change);
    unconfirmed.delete(change);
    draw();
  }

  function draw() {
    const options = Object.assign({}, session.options, ...unconfirmed);
    shapes.forEach((chip, index) => (chip.ariaPressed = SHAPES[index][0] === (options.aspect ?? null)));
    for (const [name, box] of switches) box.checked = !!options[name];
    for (const [name, picker] of pickers) if (options[name] !== drawn[name]) picker.show(options[name]);
    if (options.heading !== drawn.heading) heading.value = options.heading ?? "";
    hint.hidden = !options.aspect;
    drawn = options;
  }

  session.on("cut", draw);
  session.on("move", () => (follow.hidden = !session.options.aspect || session.clip?.crop == null));
  draw();
  return h(
    ".scroller.finish",
    h("section", { "aria-label": "Shape" }, h("h3", "Shape"), h(".chips", shapes), hint, follow),
    switches.map(([name, box]) => field(spec(name).label, box, spec(name).help)),
    field("Heading", heading),
    pickers.map(([name, { element }]) => field(spec(name).label, element)),
  );
}
