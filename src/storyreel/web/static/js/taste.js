// What the viewer likes. The controls change at once; the reel follows as soon as the server answers.

import { fill, h } from "./dom.js";
import { capital, className, count } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { lengthControl } from "./length.js";
import { dialog } from "./notices.js";
import { optionsDialog } from "./options.js";

const FIRST_SHOWN = 6;
const WORDING = {
  match: { team: "Your team", players: "Favourite players", prefer: "header", avoid: "injury" },
  meeting: { team: "Your group", players: "People to hear", prefer: "budget", avoid: "parking" },
  video: { prefer: "a dog", avoid: "slides" },
};

export function tastePanel(session, reopen) {
  const { choices, kind, style } = session.recording;
  const wording = WORDING[kind] ?? WORDING.match;
  const [groups, learned] = [h(".groups"), h("section.learned")];
  const unfolded = new Set();
  let taste;

  function set(field, value) {
    taste[field] = value;
    session.changeTaste({ [field]: value });
    draw();
  }

  const has = (field, value) => [taste[field]].flat().includes(value);

  function toggle(field, value) {
    if (field === "team") set(field, has(field, value) ? null : value);
    else set(field, has(field, value) ? taste[field].filter((other) => other !== value) : [...taste[field], value]);
  }

  function chip({ field, value, label, time }) {
    const rank = field === "events" && taste.events.length > 1 && taste.events.indexOf(value) + 1;
    const attributes = { "aria-pressed": has(field, value), "data-key": `${field} ${value}`, onclick: () => toggle(field, value) };
    const picture = time !== undefined && session.still({ period: 1, time });
    return h("button.chip", attributes, picture, rank && h("span.rank", String(rank)), label);
  }

  /** The first few, and any that are chosen; the rest on request. */
  function group(title, options) {
    const folds = options.length > FIRST_SHOWN + 1;
    const open = !folds || unfolded.has(title);
    const shown = options.filter(({ field, value }, index) => open || index < FIRST_SHOWN || has(field, value));
    const onclick = () => (unfolded.delete(title) || unfolded.add(title), draw());
    const more = folds && h("button.link", { onclick, "data-key": title, "aria-expanded": open }, open ? "Fewer" : "More…");
    return options.length > 0 && h("section", { "aria-label": title }, h("h3", title), h(".chips", shown.map(chip), more));
  }

  /** The recording's own values, and after them any others that the profile names. */
  function options(field, offered, label = String, elsewhere = []) {
    const named = [taste[field]].flat().filter((value) => value && !elsewhere.includes(value));
    return kind === "video" ? [] : [...new Set([...offered, ...named])].map((value) => ({ field, value, label: label(value) }));
  }

  function words(field, title) {
    const input = h("input", { placeholder: `e.g. ${wording[field]}`, maxlength: 200, "aria-label": title, "data-key": field });
    const onsubmit = (event) => {
      event.preventDefault();
      const phrase = input.value.trim();
      if (phrase) set(field, [...new Set([...taste[field], phrase])]);
    };
    const add = iconButton("plus", `Add to ${title.toLowerCase()}`, onsubmit);
    const phrase = (value) =>
      h(`button.chip.${field}`, { "aria-label": `Remove ${value}`, onclick: () => toggle(field, value) }, value, icon("close"));
    const own = taste[field].filter((value) => field === "avoid" || !choices.themes.includes(value));
    return h("section", h("form.words", { onsubmit }, h("h3", title), input, add), h(".chips", own.map(phrase)));
  }

  function styles() {
    const option = (name, label) => h("button.chip", { "aria-pressed": style === name, onclick: () => reopen({ style: name }) }, label);
    return h("section", h("h3", "Tell it as"), h(".chips", option("debate", "The debate"), option("minutes", "The minutes")));
  }

  function draw() {
    const themes = [
      ...Object.entries(choices.plotlines).map(([name, value]) => ({ field: "events", value, label: capital(name) })),
      ...choices.themes.map((value) => ({ field: "prefer", value, label: capital(value), time: choices.theme_times[value] })),
    ];
    fill(
      groups,
      ["debate", "minutes"].includes(style) && styles(),
      group(wording.team, options("team", choices.teams)),
      group(wording.players, options("players", choices.players)),
      group("Moments you like", options("events", choices.events, className, Object.values(choices.plotlines))),
      group("Themes", themes),
      words("prefer", "More of"),
      words("avoid", "None of"),
      h("button.link", { onclick: () => optionsDialog(session.recording.options, reopen), "data-key": "options" }, "Options…"),
    );
  }

  function drawLearned() {
    const { verdicts, more, less } = session.cut.learned;
    const lesson = (title, names) => names.length > 0 && h("p", h("span.quiet", title), names.join(", "));
    fill(
      learned,
      verdicts
        ? [
            h("header", h("h3", `Learned from ${count(verdicts, "clip")}`), h("button.link", { onclick: confirmForget }, "Forget")),
            lesson("More: ", more),
            lesson("Less: ", less),
          ]
        : h("p.quiet", "Keep or drop clips, and storyreel learns what you like, for other recordings too."),
    );
  }

  function confirmForget() {
    const forget = h("button.primary", { onclick: () => (box.close(), session.forget()) }, "Forget it all");
    const text = "What your keeps and drops have taught, in every recording, will be lost. Kept and dropped clips stay as they are.";
    const box = dialog("Forget what was learned?", [h("p", text), h("footer", forget)]);
  }

  function reset() {
    taste = structuredClone(session.cut.taste);
    draw();
  }

  session.on("taste", reset);
  session.on("cut", drawLearned);
  reset();
  drawLearned();
  return h("aside.panel.taste", { "aria-label": "Your taste" }, lengthControl(session), h(".scroller", groups), learned);
}
