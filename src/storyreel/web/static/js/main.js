// The address says which page shows: nothing for the library, #ID for a recording's reel, and
// #ID/kickoffs or #ID/tags for its other pages.

import { fill } from "./dom.js";
import { editorPage } from "./editor.js";
import { resumeExports } from "./exports.js";
import { homePage, ticks } from "./home.js";
import { kickoffPage } from "./kickoff.js";
import { complain } from "./notices.js";
import { Session } from "./session.js";
import { taggingPage } from "./tagging.js";

const PAGES = { "": editorPage, kickoffs: kickoffPage, tags: taggingPage };
let visit = new AbortController();
let session, shown;

/** `build(signal)` makes a page; the signal tells it when it has been left. */
function show(title, build) {
  visit.abort();
  visit = new AbortController();
  fill(document.getElementById("page"), build(visit.signal));
  setTitle(title);
}

function setTitle(title) {
  document.title = title ? `${title} · storyreel` : "storyreel";
  document.querySelector("header .title")?.replaceChildren(title);
}

/** Returns whether it made a new page, which it does for another address or a new analysis. */
function showRecording() {
  const { recording, id } = session;
  const asked = location.hash.split("/")[1];
  const page = recording.needs || (recording.films.length && Object.hasOwn(PAGES, asked) ? asked : "");
  const key = `${id} ${page} ${recording.basis} ${recording.domain}`;
  if (page && page !== asked) history.replaceState(null, "", `#${id}/${page}`);
  if (key === shown) return false;
  shown = key;
  show(recording.title, (signal) => PAGES[page](Object.assign(session, { signal })));
  session.on("recording", () => setTitle(session.recording.title));
  return true;
}

async function route() {
  const [, id] = location.hash.match(/^#([0-9a-f]{12})\b/) ?? [];
  scrollTo(0, 0);
  if (id && id === session?.id) return session.recording && showRecording();
  shown = null;
  const opening = (session = id && new Session(id, () => opening !== session || showRecording()));
  if (!id) return show("", homePage);
  try {
    await opening.open();
    if (!opening.recording.troubles.length) ticks.clear();
    await resumeExports(opening);
  } catch (error) {
    complain(error, { label: "Try again", run: () => (location.hash = id) });
    if (opening === session) location.replace("#");
  }
}

addEventListener("hashchange", route);
addEventListener("focus", () => session?.recording && !document.querySelector("dialog") && session.refresh());
// A file dropped beside the target must not replace the app. A text field takes its own drops.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => (event.dataTransfer.types.includes("Files") || !event.target.matches?.("input, textarea")) && event.preventDefault());
}
route();
