// The first page: choose or add files, open the demo, or go back to earlier work.

import { post, send, upload } from "./api.js";
import { fill, h } from "./dom.js";
import { size } from "./format.js";
import { brand, icon } from "./icons.js";
import { complain, withProgress } from "./notices.js";

const COLUMNS = {
  video: { title: "Video", hint: "A match, a meeting, a holiday. Choose several if it is in parts." },
  feed: { title: "What happened", hint: "A text commentary, an event table or a transcript. Optional." },
};

export function homePage(signal) {
  const chosen = { video: [], feed: [] };
  let files = [];
  const [columns, recent, where, summary] = [h(".columns"), h("section.recent"), h("p.where"), h("p.quiet")];
  const start = h("button.primary.large", { onclick: () => enter(begin()), disabled: true }, "Make my highlights");
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: () => add([...picker.files]) });
  const target = h(
    "button.target",
    { onclick: () => picker.click() },
    icon("upload"),
    h("span", h("strong", "Drop a video or a feed here"), h("span.quiet", "or click to choose from your computer")),
  );

  const begin = () => post("projects", { files: [...chosen.video, ...chosen.feed] });
  const demo = () => withProgress("Making the demo match", (report) => post("demo", {}, report));
  const enter = (project) => project.then(({ id }) => (location.hash = id), complain);

  function choose({ name, kind }) {
    const others = kind === "video" ? chosen.video.filter((other) => other !== name) : [];
    chosen[kind] = chosen[kind].includes(name) ? others : [...others, name];
    draw();
  }

  async function add(dropped) {
    try {
      await withProgress("Copying into your folder", async (report) => {
        for (const file of dropped) {
          if (!file.size) throw new Error(`${file.name} is empty, or is a folder`);
          choose(await upload(file, report));
        }
      });
    } catch (error) {
      complain(error);
    }
    picker.value = "";
    await load();
  }

  function row(file) {
    const place = chosen[file.kind].indexOf(file.name);
    const tick = place < 0 ? "" : chosen[file.kind].length > 1 ? String(place + 1) : icon("check");
    const attributes = { "aria-pressed": place >= 0, "data-key": file.name, onclick: () => choose(file) };
    return h("button.file", attributes, h("span.tick", tick), h("span.name", file.name), h("span.quiet", size(file.size)));
  }

  function draw() {
    const column = ([kind, { title, hint }]) => {
      const rows = files.filter((file) => file.kind === kind).map(row);
      const list = h(".files", rows.length ? rows : h("p.empty", "None in this folder yet"));
      return h("section", { "aria-label": title }, h("h2", icon(kind), title), h("p.quiet", hint), list);
    };
    const scrolled = [...columns.querySelectorAll(".files")].map((list) => list.scrollTop);
    fill(columns, Object.entries(COLUMNS).map(column));
    columns.querySelectorAll(".files").forEach((list, index) => (list.scrollTop = scrolled[index] ?? 0));
    start.disabled = !chosen.video.length && !chosen.feed.length;
    summary.textContent = outlook(chosen.video.length, chosen.feed.length);
  }

  async function load() {
    const library = await send("library").catch(complain);
    if (!library) return;
    files = library.files;
    where.textContent = `Everything stays on this computer, in ${library.folder}`;
    const card = ({ id, title, files }) =>
      h("a.card", { href: `#${id}` }, h("strong", title || files[0]), h("span.quiet", files.join(" + ")));
    fill(recent, library.recent.length > 0 && [h("h2", "Carry on with"), h(".cards", library.recent.map(card))]);
    draw();
  }

  const hover = (on) => target.classList.toggle("over", on);
  addEventListener("dragover", () => hover(true), { signal });
  addEventListener("dragleave", () => hover(false), { signal });
  addEventListener("drop", (event) => (hover(false), add([...event.dataTransfer.files])), { signal });
  addEventListener("focus", load, { signal });
  load();

  return h(
    "main.library",
    brand(),
    h(
      ".hero",
      h("h1", "Your highlights, ", h("em", "your way.")),
      h("p", "Turn a match, a meeting or any long video into a short reel of what matters to you."),
      h("button.large", { onclick: () => enter(demo()) }, icon("play"), "Try the demo match"),
    ),
    recent,
    h(".panel.chooser", target, picker, columns, h("footer", summary, start)),
    where,
  );
}

function outlook(videos, feeds) {
  if (videos && feeds) return "The feed says what happened, and the video shows it.";
  if (videos) return "With no feed, a soccer match is cut by its commentary and scoreboard, and any other video by its pictures. The first time, this downloads a model: 290 MB for speech, or 813 MB for pictures.";
  return feeds ? "With no video you get a summary to read, but no reel to watch." : "Choose a video, a feed, or both.";
}
