// The address says which page shows: nothing for the library, or #ID for a recording.

import { Cancelled, post } from "./api.js";
import { fill } from "./dom.js";
import { editorPage } from "./editor.js";
import { homePage } from "./home.js";
import { kickoffPage } from "./kickoff.js";
import { complain, toast, withProgress } from "./notices.js";

let visit = new AbortController();

/** `build(signal)` makes a page; the signal tells it when it has been left. */
function show(title, build) {
  visit.abort();
  visit = new AbortController();
  document.title = title ? `${title} · storyreel` : "storyreel";
  fill(document.getElementById("page"), build(visit.signal));
  scrollTo(0, 0);
}

async function open(id, settings = {}) {
  const opened = await withProgress("Opening your recording", (report) => post(`projects/${id}/open`, settings, report));
  if (location.hash !== `#${id}`) return;
  const { recording, cut } = opened;
  const reopen = (settings) => open(id, settings).catch(complain);
  const askKickoffs = () => show(recording.title, (signal) => kickoffPage(id, recording, reopen, !!cut, signal));
  if (cut) show(recording.title, (signal) => editorPage(id, opened, { reopen, askKickoffs }, signal));
  else if (!settings.kickoff) askKickoffs();
  else toast("Those kick-offs do not fit this video. Check that each is set, and that they are in order.", null, "trouble");
}

async function route() {
  const id = location.hash.slice(1);
  if (!/^[0-9a-f]{12}$/.test(id)) return show("", homePage);
  try {
    await open(id);
  } catch (error) {
    if (!(error instanceof Cancelled)) complain(error);
    location.replace("#");
  }
}

addEventListener("hashchange", route);
// A file dropped beside the target must not replace the app.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
route();
