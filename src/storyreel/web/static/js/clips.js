// The reel as a list: why each clip is there, and the buttons that keep, drop or trim it.

import { fill, h } from "./dom.js";
import { clock, count, forPage } from "./format.js";
import { icon } from "./icons.js";

export function clipList(session, player, trim) {
  const [total, list, extras] = [h("span.quiet.total"), h("ol.clips"), h(".extras")];
  const scroller = h(".scroller", list, extras);
  let current = -1;

  function card(clip, index) {
    const action = (name, label, onclick, more) =>
      h(`button.${name}`, { "data-key": `${name} ${index}`, onclick, ...more }, icon(name), label);
    const watch = () => (player.show(clip), player.screen?.play());
    const picture = session.still({ period: clip.period, time: clip.moment });
    return h(
      "li.clip",
      { classes: { kept: clip.kept } },
      h(
        "button.watch",
        { "data-key": `watch ${index}`, onclick: watch },
        picture && h("span.thumb", picture),
        h(
          "span.words",
          h("span.facts", h("span.when", clip.when), clip.score && h("span.score", clip.score), `${Math.round(clip.end - clip.start)} s`),
          h("span.reason", clip.reason),
        ),
      ),
      h(
        ".actions",
        { role: "group", "aria-label": `Clip at ${clip.when}` },
        action("keep", clip.kept ? "Kept" : "Keep", () => session.toggleKeep(clip), { "aria-pressed": clip.kept }),
        action("close", "Drop", () => session.mark("drop", clip)),
        action("trim", "Trim", () => trim(clip)),
      ),
    );
  }

  function droppedRow(span) {
    const restore = h("button.link", { onclick: () => session.mark("release", span) }, "Bring back");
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
  return h("section.panel.reel", { "aria-label": "Your reel" }, h("header", h("h2", "Your reel"), total), scroller);
}
