// Every event, or every sentence, as a list that can be searched and corrected.

import { fill, h, once } from "./dom.js";
import { eventDialog } from "./event-form.js";
import { count } from "./format.js";
import { icon } from "./icons.js";

/** Rows at a time. A two-hour transcript has thousands, which would be slow to draw. */
const PAGE = 50;
const LEAD_IN = 3;

/** Returns the element, with `search()`, which focuses its field, and `reveal(event)`. */
export function eventList(session, player) {
  const spoken = session.recording.is_spoken;
  const restart = () => ((first = 0), draw(), (scroller.scrollTop = 0));
  const label = spoken ? "Search the transcript" : "Search the events";
  const query = h("input", { type: "search", placeholder: label, "aria-label": label, "data-key": "search", oninput: restart });
  const doubtful = h("input", { type: "checkbox", onchange: restart });
  const [scroller, total] = [h(".scroller"), h("span.quiet")];
  let [first, chosen] = [0, null];

  function matching() {
    const words = folded(query.value).split(/\s+/);
    const has = (event) => words.every((word) => (event.folded ??= folded(`${event.clock} ${event.label} ${event.text ?? ""}`)).includes(word));
    return session.recording.events.filter((event) => (!doubtful.checked || event.sure < 1) && has(event));
  }

  function row(event) {
    const { id, period, start, end, removed } = event;
    const action = (name, text, act) => h("button", { "data-key": `${text} ${id}`, onclick: once(act) }, icon(name), text);
    const watch = () => (player.seek({ period, time: start - (spoken || end > start ? 0 : LEAD_IN) }), player.screen?.play());
    const isShown = session.cut.clips.some((clip) => clip.period === period && clip.start <= (start + end) / 2 && (start + end) / 2 <= clip.end);
    const remove = async () => (await session.changeEvent("remove-event", event)) && session.offerUndo(`Removed: ${event.label}`);
    const actions = removed
      ? action("undo", "Restore", () => session.changeEvent("restore-event", event))
      : [
          !isShown && action("plus", "Add", () => session.changeEvent("add", event, { period, time: start })),
          event.sure < 1 && !spoken && action("check", "Confirm", () => session.changeEvent("correct", event)),
          action("edit", "Edit", () => eventDialog(session, event, session.at)),
          !spoken && action("close", "Remove", remove),
        ];
    return h(
      "li.found",
      { classes: { removed, shown: isShown }, "aria-current": id === chosen },
      h(
        "button.watch",
        { "data-key": `event ${id}`, onclick: watch },
        h("span.words", h("span.facts", h("span.when", event.clock), h("span.score", event.label)), event.text && h("span.reason", event.text), h("span.why.quiet", certainty(event, isShown))),
      ),
      h(".actions", { role: "group", "aria-label": `${event.clock} ${event.label}` }, actions),
    );
  }

  function draw() {
    if (element.hidden) return;
    const events = matching();
    first = Math.max(0, Math.min(first, events.length - 1));
    const turn = (text, step) =>
      h("button.link.page", { "data-key": text, onclick: () => ((first += step), draw(), (scroller.scrollTop = step < 0 ? scroller.scrollHeight : 0)) }, text);
    total.textContent = count(events.length, spoken ? "sentence" : "event");
    fill(scroller, first > 0 && turn("Earlier", -PAGE), h("ol.clips", events.slice(first, first + PAGE).map(row)), first + PAGE < events.length && turn("Later", PAGE));
  }

  function reveal(event) {
    if (!matching().includes(event)) [query.value, doubtful.checked] = ["", false];
    [chosen, first] = [event.id, PAGE * Math.floor(matching().indexOf(event) / PAGE)];
    draw();
    if (scroller.scrollHeight > scroller.clientHeight) scroller.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }

  const element = h(".found-list", h(".search", query, h("p", total, !spoken && h("label.row", doubtful, "Only unsure ones"))), scroller);
  element.addEventListener("shown", draw);
  session.on("cut", draw);
  return { element, search: () => query.focus(), reveal };
}

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function certainty({ sure, evidence, removed }, isShown) {
  const parts = [sure < 1 && `${Math.min(Math.round(100 * sure), 99)}% sure`, evidence, isShown && "in your reel"];
  return removed ? "removed by you" : parts.filter(Boolean).join(" · ");
}
