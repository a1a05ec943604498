// The page on which a reel is watched and steered.

import { clipList } from "./clips.js";
import { h } from "./dom.js";
import { eventList } from "./events.js";
import { exportDialog } from "./exports.js";
import { finishPanel } from "./finish.js";
import { historyButtons, historyKeys } from "./history.js";
import { brand, icon, iconButton } from "./icons.js";
import { listenForKeys } from "./keys.js";
import { outcomeLists } from "./outcomes.js";
import { Player } from "./player.js";
import { stage } from "./stage.js";
import { tabs } from "./tabs.js";
import { tastePanel } from "./taste.js";
import { timeline } from "./timeline.js";
import { troubles } from "./troubles.js";
import { viewerPicker } from "./viewers.js";

export function editorPage(session) {
  const { id, recording } = session;
  const { title, kickoffs, films, is_spoken, events } = recording;
  const player = new Player(session);
  const { element: preview, trim, closeTrim, finishTrim, addMoment } = stage(session, player);
  const clips = clipList(session, player, trim);
  const found = events.length > 0 && eventList(session, player);
  const foundName = is_spoken ? "Transcript" : "Events";
  const finish = films.some((film) => film.has_picture) && finishPanel(session);
  const controls = tabs("aside.controls", "Your taste", { Taste: tastePanel(session), Finish: finish }, `controls ${id}`);
  const parts = { Reel: clips.element, [foundName]: found.element, Decisions: is_spoken && outcomeLists(session, player) };
  const lists = tabs("section.lists", "Your reel", parts, `lists ${id}`);
  const line = timeline(session, player, (event) => (lists.show(foundName), found.reveal(event)));

  const onClip = (act) => () => {
    const clip = clips.focused() ?? session.clip;
    if (clip) act(clip);
  };
  const showKeys = listenForKeys(
    [
      ["Space", "Play or pause", () => player.toggle()],
      ["←", "Previous clip", () => player.previous()],
      ["→", "Next clip", () => player.next()],
      ["K", "Keep this clip, or let it go", onClip((clip) => session.toggleKeep(clip))],
      ["D", "Drop this clip", onClip((clip) => session.drop(clip))],
      ["T", "Trim this clip: arrows move an edge, Enter saves", onClip(trim)],
      ["Esc", "Close a trim without saving it", closeTrim],
      ["A", "Add this moment", addMoment],
      ["/", "Search the events or the transcript", () => found && (lists.show(foundName), found.search())],
      ["+", "Zoom in on the timeline", () => line.zoom(2)],
      ["-", "Zoom out", () => line.zoom(0.5)],
      ...historyKeys(session),
      ["E", "Export", () => save.click()],
    ],
    session.signal,
  );
  const keys = iconButton("keys", "Keyboard shortcuts", showKeys, { classes: { "for-keyboards": true } });
  async function onclick() {
    await finishTrim();
    exportDialog(session, finish && (() => (controls.show("Finish"), finish.querySelector("button").focus())));
  }
  const save = h("button.primary.export", { onclick }, icon("download"), "Export");
  const pageButton = (page, name, label) =>
    h("button.plain", { onclick: () => (location.hash = `${id}/${page}`), "aria-label": label }, icon(name), h("span", label));
  const canTag = films.length > 0 && !is_spoken && recording.classes.length > 0;
  const tools = h(
    ".tools",
    viewerPicker(session),
    kickoffs.length > 0 && pageButton("kickoffs", "flag", "Kick-offs"),
    canTag && pageButton("tags", "tag", "Tag"),
    historyButtons(session),
    keys,
  );
  const bar = h("header.bar", brand(), h("h1.title", title), tools, save);
  // Nearly everything up here leaves the page, or the viewer.
  for (const name of ["click", "change"]) bar.addEventListener(name, finishTrim, true);
  const page = h(
    ".editor",
    h("div", bar, troubles(session)),
    h("main", controls.element, preview, lists.element, line.element),
  );
  player.rewind();
  return page;
}
