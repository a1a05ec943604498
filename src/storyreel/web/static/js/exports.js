// Choosing a format, following the exports that are being made, and the list of earlier ones.

import { follow, runningJobs, send } from "./api.js";
import { fill, h } from "./dom.js";
import { forPage } from "./format.js";
import { complain, dialog, inBackground, toast } from "./notices.js";

export const EVENT_TABLE = ".events.csv";
// Suffix, name, and what it needs.
const FORMATS = {
  "To watch or read": [
    [".mp4", "Video, for any phone or computer", "video"],
    [".zip", "Each clip as its own video", "video"],
    [".m4a", "Sound only", "sound"],
    [".html", "A page to send on"],
    [".md", "A written summary"],
  ],
  "For an editing program": [
    [".fcpxml", "Final Cut Pro", "video"],
    [".xml", "Premiere Pro", "video"],
    [".otio", "OpenTimelineIO", "video"],
    [".edl", "CMX 3600 edit list", "video"],
  ],
  "As data": [
    [".csv", "A table of start and end times"],
    [EVENT_TABLE, "An event table of the whole recording", "events"],
    [".json", "The full plan"],
  ],
};

const link = (name) => h("a.link", { href: `api/exports/${encodeURIComponent(name)}`, download: name }, name);

const followed = new Set();

/** An export goes on while the reel is changed, and whichever page is showing hands it over. */
export const startExport = (session, suffix) => watch((report) => session.export(suffix, report));

/** Follow the exports that were begun before this page was loaded. */
export async function resumeExports({ id }) {
  for (const job of await runningJobs("export", id)) if (!followed.has(job.job)) watch((report) => follow(job, report));
}

function watch(task) {
  return inBackground((report) => task((progress) => (followed.add(progress.job), report(progress)))).then((made) => made.name && handOver(made), complain);
}

function handOver({ name, notes }) {
  link(name).click();
  if (notes.length) dialog("Check this export", [h("p", `${name} was made, but:`), notes.map((note) => h("p.note.trouble", forPage(note)))]);
  else toast(`Downloaded ${name}. A copy is in your folder, under exports.`);
}

/** `showFinish` opens the panel for a reel's shape and graphics, if this recording has one. */
export function exportDialog(session, showFinish) {
  const { films, events } = session.recording;
  const hasReel = session.cut.clips.length > 0;
  const has = { reel: hasReel, video: hasReel && films.length > 0, sound: hasReel && films.some((film) => film.tracks), events: events.length > 0 };
  const format = ([suffix, name]) =>
    h("button.format", { onclick: () => (box.close(), startExport(session, suffix)) }, h("span.suffix", suffix.split(".").at(-1)), name);
  const sections = Object.entries(FORMATS).map(([title, formats]) => {
    const possible = formats.filter(([, , needs]) => has[needs ?? "reel"]);
    return possible.length > 0 && h("section", h("h3", title), h(".formats", possible.map(format)));
  });
  const finish = showFinish && h("button.link", { onclick: () => (box.close(), showFinish()) }, "Shape, captions, titles, logo and music…");
  const earlier = h("section.earlier");
  const box = dialog("Export your reel", [finish, sections, earlier]);
  box.querySelector(".format")?.focus();
  send(`projects/${session.id}/exports`).then((made) => fill(earlier, made.length > 0 && [h("h3", "Earlier exports"), h("ul", made.map(row))]), complain);
}

function row({ name, time, notes, is_finished }) {
  const when = new Date(1000 * time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const remarks = is_finished ? notes : ["The app was closed before this was finished. Export it again."];
  return h("li", is_finished ? link(name) : h("span", name), h("span.quiet", when), remarks.map((note) => h("p.note.trouble", forPage(note))));
}
