// The reel as a list: why each clip is there, and the buttons that keep, drop or trim it.

import { fill, h, once } from "./dom.js";
import { clock, count, forPage } from "./format.js";
import { icon } from "./icons.js";

/** Returns the element, and `focused()`, which gives the clip whose card has been tabbed to. */
export function clipList(session, player, trim) {
  const [total, list, extras] = [h("p.quiet.total"), h("ol.clips"), h(".extras")];
  const scroller = h(".scroller", list, extras);
  let current = -1;

  function card(clip, index) {
    const action = (name, label, onclick, more) =>
      h(`button.${name}`, { "data-key": `${name} ${index}`, onclick: once(onclick), ...more }, icon(name), label);
    const watch = () => (player.show(clip), player.screen?.play());
    const picture = !clip.words.length && session.still({ period: clip.period, time: clip.moment });
    return h(
      "li.clip",
      { classes: { kept: clip.mark }, "data-index": index },
      h(
        "button.watch",
        { "data-key": `watch ${index}`, onclick: watch },
        picture && h("span.thumb", picture),
        h(
          "span.words",
          h("span.facts", h("span.when", clip.when), clip.score && h("span.score", clip.score), `${Math.round(clip.end - clip.start)} s`),
          clip.words.length ? clip.words.map(turn) : h("span.reason", clip.reason),
          clip.words.length > 0 && h("span.why.quiet", withoutQuote(clip.reason)),
        ),
      ),
      h(
        ".actions",
        { role: "group", "aria-label": `Clip at ${clip.when}` },
        action("keep", clip.mark ? "Kept" : "Keep", () => session.toggleKeep(clip), { "aria-pressed": !!clip.mark }),
        action("close", "Drop", () => session.drop(clip)),
        action("trim", "Trim", () => trim(clip)),
      ),
    );
  }

  function droppedRow(span) {
    const restore = h("button.link", { onclick: once(() => session.change("bring-back", () => ({ mark: span.mark }))) }, "Bring back");
    return h("li", h("span.when", span.when), h("span.reason", span.reason), restore);
  }

  function draw() {
    const { clips, dropped, notes, problem, seconds } = session.cut;
    total.textContent = `${count(clips.length, "clip")} · ${clock(seconds)}`;
    fill(list, clips.map(card));
    fill(
      extras,
      problem && h("p.note.trouble", forPage(problem)),
      notes.map((note) => h("p.note", forPage(note))),
      session.cut.lacks_model && h("button.link", { onclick: () => session.refresh(true) }, "Try the download again"),
      dropped.length > 0 && [h("h3", "Dropped"), h("ul.dropped", dropped.map(droppedRow))],
    );
    current = session.cut.clips.indexOf(session.clip);
    list.children[current]?.setAttribute("aria-current", "true");
  }

  function follow() {
    const index = session.cut.clips.indexOf(session.clip);
    if (index === current) return;
    list.children[current]?.removeAttribute("aria-current");
    const item = list.children[(current = index)];
    item?.setAttribute("aria-current", "true");
    // Only inside the list: on a phone, the page must not scroll away from the picture.
    if (item && scroller.scrollHeight > scroller.clientHeight) item.scrollIntoView({ block: "nearest" });
  }

  session.on("cut", draw);
  session.on("move", follow);
  draw();
  // A card that was clicked keeps the focus while the reel plays on, and is then not the one that is meant.
  let isTabbedTo = false;
  const onKey = ({ key }) => (isTabbedTo = key === "Tab" || (isTabbedTo && key !== " " && !key.startsWith("Arrow")));
  addEventListener("keydown", onKey, { signal: session.signal, capture: true });
  addEventListener("pointerdown", () => (isTabbedTo = false), { signal: session.signal });
  const focused = () => (isTabbedTo ? session.cut.clips[document.activeElement.closest(".clip")?.dataset.index] : null);
  return { element: h(".reel", total, scroller), focused };
}

const turn = ([speaker, words]) => h("span.reason", speaker && h("strong", `${speaker}: `), words);
/** The card has the whole words, so of the reason it shows only why they were chosen. */
const withoutQuote = (reason) => reason.replace(/(^|: )".*"$/s, "");
