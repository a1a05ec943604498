// The first page: choose or add files, open the demo, or go back to earlier work.

import { addFiles, droppedFiles, pasteDialog, pickedFiles } from "./adding.js";
import { follow, post, runningJobs, send } from "./api.js";
import { fill, h } from "./dom.js";
import { count, domainChoices, size } from "./format.js";
import { brand, icon, iconButton } from "./icons.js";
import { complain, formDialog, withProgress } from "./notices.js";
import { stored } from "./stored.js";

const COLUMNS = {
  video: { title: "Video", hint: "A match, a meeting, a holiday. Choose several if it is in parts." },
  feed: { title: "What happened", hint: "A commentary, notes, a table of events or a transcript. Optional." },
};

/** They are kept until a recording has opened, so that a failed or cancelled try can be repeated. */
export const ticks = stored("chosen", sessionStorage);

export function homePage(signal) {
  const chosen = ticks.get({ video: [], feed: [], domain: "" });
  let [files, domains] = [[], []];
  const [recent, where, summary] = [h("section.recent"), h("p.where"), h("p.quiet")];
  const lists = { video: h(".files"), feed: h(".files") };
  const start = h("button.primary.large", { onclick: () => begin(false), disabled: true }, "Make my highlights");
  const byHand = h("button.large", { onclick: () => begin(true), hidden: true }, icon("tag"), "Tag it by hand");
  const kind = h("select", { "aria-label": "It is", onchange: () => ((chosen.domain = kind.value), draw()) });
  const pick = ({ target }) => add(pickedFiles(target)).then(() => (target.value = ""));
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: pick });
  const folderPicker = h("input", { type: "file", webkitdirectory: true, hidden: true, onchange: pick });
  const target = h(
    "button.target",
    { onclick: () => picker.click() },
    icon("upload"),
    h("span", h("strong", "Drop a recording, a folder or a feed here"), h("span.quiet", "or click to choose from your computer")),
  );

  const enter = (project) => project.then(({ id }) => (location.hash = id), complain);
  const makeDemo = (task) => enter(withProgress("Making the demo match", task));

  function begin(is_tagged) {
    const suits = !is_tagged || domains.some(({ name, is_sport }) => is_sport && name === chosen.domain);
    const options = chosen.domain && suits ? { domain: chosen.domain } : null;
    enter(post("projects", { files: [...chosen.video, ...chosen.feed], options, is_tagged }));
  }

  /** Several videos can be ticked, but only one feed. */
  function tick(kind, names, isOn) {
    const others = kind === "video" ? chosen.video.filter((name) => !names.includes(name)) : [];
    chosen[kind] = isOn ? [...others, ...names] : others;
    draw();
  }

  async function add(added) {
    await addFiles(added, ({ name, kind }, place) => COLUMNS[kind] && (kind === "video" || !place) && tick(kind, [name], true));
    await load();
  }

  function remove({ name }) {
    const run = () => send(`files?${new URLSearchParams({ name })}`, { method: "DELETE" }).then(load, (error) => (complain(error), false));
    formDialog(`Remove ${name}?`, h("p", "This deletes the copy that was made in the app’s folder."), "Remove", run);
  }

  function row(file) {
    const { name, kind } = file;
    const place = chosen[kind].indexOf(name);
    const mark = place < 0 ? "" : chosen[kind].length > 1 ? String(place + 1) : icon("check");
    const attributes = { "aria-pressed": place >= 0, "data-key": name, onclick: () => tick(kind, [name], place < 0) };
    const button = h("button.file", attributes, h("span.tick", mark), h("span.name", name), h("span.quiet", size(file.size)));
    return h(".row", button, file.is_added && iconButton("close", `Remove ${name}`, () => remove(file)));
  }

  function folderRow([folder, inside]) {
    const names = inside.map(({ name }) => name);
    const isOn = names.every((name) => chosen.video.includes(name));
    const label = `${isOn ? "None" : `All ${count(names.length, "video")}`} in ${folder || "this folder"}`;
    return [names.length > 2 && h("button.link", { onclick: () => tick("video", names, !isOn), "data-key": `${folder}/` }, icon("folder"), label), inside.map(row)];
  }

  function draw() {
    ticks.set(chosen);
    for (const [kind, list] of Object.entries(lists)) {
      const listed = files.filter((file) => file.kind === kind);
      const rows = kind === "video" ? [...Map.groupBy(listed, ({ name }) => name.replace(/\/?[^/]*$/, ""))].map(folderRow) : listed.map(row);
      fill(list, rows.length ? rows : h("p.empty", "None in this folder yet"));
    }
    start.disabled = !chosen.video.length && !chosen.feed.length;
    byHand.hidden = !chosen.video.length || chosen.feed.length > 0;
    summary.textContent = outlook(chosen.video.length, chosen.feed.length);
  }

  async function load() {
    const library = await send("library").catch(complain);
    if (!library || signal.aborted) return;
    if (!domains.length) fill(kind, [["", "Work it out"], ...domainChoices(library.domains)].map(([value, label]) => h("option", { value }, label)));
    ({ files, domains } = library);
    for (const kind of Object.keys(lists)) chosen[kind] = chosen[kind].filter((name) => files.some((file) => file.name === name));
    kind.value = chosen.domain;
    where.textContent = `Everything stays on this computer, in ${library.folder}`;
    const card = ({ id, title, files }) => h("a.card", { href: `#${id}`, "data-key": id }, h("strong", title), h("span.quiet", files.join(" + ")));
    fill(recent, library.recent.length > 0 && [h("h2", "Carry on with"), h(".cards", library.recent.map(card))]);
    draw();
  }

  /** Files are copied in, and text goes into the box. */
  async function receive(event, data) {
    if (document.querySelector("dialog")) return;
    event.preventDefault();
    if (data.types.includes("Files")) add(await droppedFiles(data));
    else if (data.getData("text/plain").trim()) pasteDialog(add, data.getData("text/plain"));
  }

  const hover = (on) => target.classList.toggle("over", on);
  addEventListener("dragover", () => hover(true), { signal });
  addEventListener("dragleave", () => hover(false), { signal });
  addEventListener("drop", (event) => (hover(false), receive(event, event.dataTransfer)), { signal });
  addEventListener("paste", (event) => receive(event, event.clipboardData), { signal });
  addEventListener("focus", load, { signal });
  runningJobs("demo").then(([job]) => job && makeDemo((report) => follow(job, report)), complain);
  load();

  const links = {
    video: h("button.link", { onclick: () => folderPicker.click() }, "Add a folder…"),
    feed: h("button.link", { onclick: () => pasteDialog(add) }, "Paste text…"),
  };
  const column = ([kind, { title, hint }]) =>
    h("section", { "aria-label": title }, h("header", h("h2", icon(kind), title), links[kind]), h("p.quiet", hint), lists[kind]);
  return h(
    "main.library",
    brand(),
    h(
      ".hero",
      h("h1", "Your highlights, ", h("em", "your way.")),
      h("p", "Turn a match, a meeting or any long video into a short reel of what matters to you."),
      h("button.large", { onclick: () => makeDemo((report) => post("demo", {}, report)) }, icon("play"), "Try the demo match"),
    ),
    recent,
    h(".panel.chooser", target, picker, folderPicker, h(".columns", Object.entries(COLUMNS).map(column)), summary, h("footer", h("label.kind", h("h3", "It is"), kind), byHand, start)),
    where,
  );
}

function outlook(videos, feeds) {
  if (videos && feeds) return "The feed says what happened, and the video shows it.";
  if (videos) return "storyreel works out whether this is a match, a talk or a trip. If that needs a download, it asks first.";
  return feeds ? "With no video you get a summary to read, but no reel to watch." : "Choose a video, a feed, or both.";
}
