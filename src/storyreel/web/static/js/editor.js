// The page on which a reel is watched and steered.

import { clipList } from "./clips.js";
import { h } from "./dom.js";
import { exportDialog } from "./exports.js";
import { brand, icon, iconButton } from "./icons.js";
import { listenForKeys } from "./keys.js";
import { Player } from "./player.js";
import { Session } from "./session.js";
import { stage } from "./stage.js";
import { tastePanel } from "./taste.js";
import { timeline } from "./timeline.js";
import { viewerPicker } from "./viewers.js";

export function editorPage(id, opened, { reopen, askKickoffs }, signal) {
  const session = new Session(id, opened);
  const { title, kickoffs, periods } = session.recording;
  const player = new Player(session, signal);
  const { element: preview, trim } = stage(session, player);
  const onClip = (act) => () => session.clip && act(session.clip);
  const showKeys = listenForKeys(
    [
      ["Space", "Play or pause", () => player.toggle()],
      ["←", "Previous clip", () => player.previous()],
      ["→", "Next clip", () => player.next()],
      ["K", "Keep this clip, or let it go", onClip((clip) => session.toggleKeep(clip))],
      ["D", "Drop this clip", onClip((clip) => session.mark("drop", clip))],
      ["T", "Trim this clip: arrows move an edge, Enter saves", onClip(trim)],
      ["Ctrl+Z", "Undo", session.undo],
      ["Ctrl+Shift+Z", "Redo", session.redo],
      ["E", "Export", () => save.click()],
    ],
    signal,
  );
  const [undo, redo] = [iconButton("undo", "Undo", session.undo), iconButton("redo", "Redo", session.redo)];
  const keys = iconButton("keys", "Keyboard shortcuts", showKeys);
  keys.classList.add("for-keyboards");
  const save = h("button.primary.export", { onclick: () => exportDialog(session) }, icon("download"), "Export");

  function enable() {
    const { can_undo, can_redo, clips } = session.cut;
    [undo.disabled, redo.disabled, save.disabled] = [!can_undo, !can_redo, !clips.length];
  }

  const tools = h(
    ".tools",
    viewerPicker(session),
    kickoffs.length > 0 && h("button.kickoffs", { onclick: askKickoffs, "aria-label": "Kick-offs" }, icon("flag"), h("span", "Kick-offs")),
    undo,
    redo,
    keys,
  );
  const page = h(
    ".editor",
    h("header.bar", brand(), h("h1.title", title), tools, save),
    h("main", tastePanel(session, reopen), preview, clipList(session, player, trim), timeline(session, player)),
  );
  session.on("cut", enable);
  enable();
  player.show(session.cut.clips[0] ?? periods[0]);
  return page;
}
