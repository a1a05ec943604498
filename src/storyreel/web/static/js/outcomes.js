// A meeting's decisions and actions. The ticked ones are those that exported minutes list.

import { field, fill, h, select } from "./dom.js";
import { iconButton } from "./icons.js";
import { formDialog } from "./notices.js";

const KINDS = [["", "Decision"], ["action", "Action"]];

export function outcomeLists(session, player) {
  const element = h(".scroller.outcomes");
  const unconfirmed = new Set();
  const correct = (event, words) => session.changeEvent("correct", event, { words });

  /** A tick shows at once, and the answer to an earlier one does not take it back. */
  async function setTick(event, isOn) {
    const tick = { id: event.id, isOn };
    unconfirmed.add(tick);
    await correct(event, { type: isOn ? "decision" : "information", variant: event.outcome.variant });
    unconfirmed.delete(tick);
    draw();
  }

  function edit(event) {
    const { variant, owner, due, ticked } = event.outcome;
    const controls = {
      text: h("textarea", { rows: 4, required: true, maxlength: 5000 }, event.text),
      variant: select({}, KINDS, variant),
      owner: h("input", { value: owner, maxlength: 200 }),
      due: h("input", { value: due, maxlength: 200 }),
    };
    const rows = [field("Words", controls.text), field("Kind", controls.variant), field("Owner", controls.owner), field("Due", controls.due)];
    const words = () => Object.fromEntries(Object.entries(controls).map(([name, { value }]) => [name, value]));
    formDialog(`Edit ${event.clock}`, rows, "Save", () => correct(event, { type: ticked ? "decision" : "information", ...words() }));
  }

  function row(event) {
    const { id, period, start, clock, text, outcome, sure } = event;
    const onchange = ({ target }) => setTick(event, target.checked);
    const checked = [...unconfirmed].findLast((tick) => tick.id === id)?.isOn ?? outcome.ticked;
    const tick = h("input", { type: "checkbox", checked, onchange, "data-key": `tick ${id}` });
    const facts = [event.player, outcome.owner && `Owner: ${outcome.owner}`, outcome.due && `Due: ${outcome.due}`, sure < 1 && `${Math.round(100 * sure)}% sure`];
    const watch = () => (player.seek({ period, time: start }), player.screen?.play());
    return h(
      "li",
      h("label", tick, h("span", text, outcome.context && h("small.quiet", `After: “${outcome.context}”`), h("small.quiet", facts.filter(Boolean).join(" · ")))),
      h("button.link.figure", { onclick: watch, "data-key": `hear ${id}` }, clock),
      iconButton("edit", `Edit ${clock}`, () => edit(event), { "data-key": `edit ${id}` }),
    );
  }

  function draw() {
    const all = session.recording.events.filter((event) => event.outcome && !event.removed);
    const list = (title, isAction) => {
      const events = all.filter(({ outcome }) => (outcome.variant === "action") === isAction);
      return h("section", { "aria-label": title }, h("h3", title), events.length ? h("ul", events.map(row)) : h("p.quiet", "None was found."));
    };
    const help = "Exported minutes list the ticked ones. To add one, edit its sentence in the transcript.";
    fill(element, h("p.quiet", help), list("Decisions", false), list("Actions", true));
  }

  session.on("recording", draw);
  draw();
  return element;
}
