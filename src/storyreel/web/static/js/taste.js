// What the viewer likes. The controls change at once; the reel follows as soon as the server answers.

import { fill, h, once } from "./dom.js";
import { capital, className, count } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { kindPicker } from "./kind.js";
import { lengthControl } from "./length.js";
import { optionsDialog } from "./options.js";

const FIRST_SHOWN = 6;
const WORDING = {
  match: { team: "Your team", players: "Favourite players", prefer: "header", avoid: "injury" },
  meeting: { team: "Your group", players: "People to hear", prefer: "budget", avoid: "parking" },
  video: { prefer: "a dog", avoid: "slides" },
};

export function tastePanel(session) {
  const { kind, style, styles } = session.recording;
  const wording = WORDING[kind] ?? WORDING.match;
  const [groups, learned, remembered] = [h(".groups"), h("section.learned"), h(".links")];
  const unfolded = new Set();
  let taste, choices, drawn;

  const has = (field, value) => [taste[field]].flat().includes(value);

  /** A change says what to add or take away, so it still holds if another window has changed the rest. */
  function choose(field, value, isWanted) {
    const others = (now) => now[field].filter((other) => other !== value);
    if (field === "team") session.changeTaste(() => ({ team: isWanted ? value : null }));
    else session.changeTaste((now) => ({ [field]: isWanted ? [...others(now), value] : others(now) }));
  }

  const toggle = (field, value) => choose(field, value, !has(field, value));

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
    const onclick = () => (unfolded.delete(title) || unfolded.add(title), drawGroups());
    const more = folds && h("button.link", { onclick, "data-key": title, "aria-expanded": open }, open ? "Fewer" : "More…");
    return options.length > 0 && h("section", { "aria-label": title }, h("h3", title), h(".chips", shown.map(chip), more));
  }

  /** The recording's own values, and after them any others that the profile names. */
  function options(field, offered, label = String, elsewhere = []) {
    const named = [taste[field]].flat().filter((value) => value && !elsewhere.includes(value));
    return kind === "video" ? [] : [...new Set([...offered, ...named])].map((value) => ({ field, value, label: label(value) }));
  }

  /** Its field is made once, so that no redraw can take what is being typed. */
  function words(field, title) {
    const input = h("input", { placeholder: `e.g. ${wording[field]}`, maxlength: 200, "aria-label": title, "data-key": field });
    const chips = h(".chips");
    const onsubmit = (event) => {
      event.preventDefault();
      const phrase = input.value.trim();
      input.value = "";
      if (phrase) choose(field, phrase, true);
    };
    const add = iconButton("plus", `Add to ${title.toLowerCase()}`, onsubmit);
    const phrase = (value) =>
      h(`button.chip.${field}`, { "aria-label": `Remove ${value}`, onclick: once(() => choose(field, value, false)) }, value, icon("close"));
    const draw = () => fill(chips, taste[field].filter((value) => field === "avoid" || !choices.themes.includes(value)).map(phrase));
    return { element: h("section", h("form.words", { onsubmit }, h("h3", title), input, add), chips), draw };
  }

  function styleChoice() {
    const option = (name) =>
      h("button.chip", { "aria-pressed": style === name, "data-key": name, onclick: () => session.setOptions({ style: name }) }, `The ${name}`);
    return h("section", h("h3", "Tell it as"), h(".chips", styles.map(option)));
  }

  function drawGroups() {
    const themes = [
      ...Object.entries(choices.plotlines).map(([name, value]) => ({ field: "events", value, label: capital(name) })),
      ...choices.themes.map((value) => ({ field: "prefer", value, label: capital(value), time: choices.theme_times[value] })),
    ];
    fill(
      groups,
      styles.length > 0 && styleChoice(),
      group(wording.team, options("team", choices.teams)),
      group(wording.players, options("players", choices.players)),
      group("Moments you like", options("events", choices.events, className, Object.values(choices.plotlines))),
      group("Themes", themes),
    );
  }

  function draw() {
    [taste, choices] = [session.taste, session.recording.choices];
    const shown = JSON.stringify([{ ...taste, length: 0 }, choices]);
    if (shown === drawn) return;
    drawn = shown;
    drawGroups();
    for (const each of phrases) each.draw();
  }

  function drawLinks() {
    const remember = async () => (await session.change("remember")) && session.offerUndo("Every recording now starts with this taste.");
    fill(
      remembered,
      h("button.link", { onclick: () => optionsDialog(session), "data-key": "options" }, "Options…"),
      session.cut.has_own_taste && h("button.link", { onclick: remember }, "Use for every recording"),
    );
  }

  function drawLearned() {
    const { verdicts, more, less } = session.cut.learned;
    const lesson = (title, names) => names.length > 0 && h("p", h("span.quiet", title), names.join(", "));
    fill(
      learned,
      verdicts
        ? [
            h("header", h("h3", `Learned from ${count(verdicts, "clip")}`), h("button.link", { onclick: forget }, "Forget")),
            lesson("More: ", more),
            lesson("Less: ", less),
          ]
        : h("p.quiet", "Keep or drop clips, and storyreel learns what you like, for other recordings too."),
    );
  }

  async function forget() {
    if (await session.change("forget")) session.offerUndo("Forgotten, for every recording. Kept and dropped clips stay.");
  }

  const phrases = [words("prefer", "More of"), words("avoid", "None of")];
  session.on("taste", draw);
  for (const each of [drawLearned, drawLinks]) session.on("cut", each);
  for (const each of [draw, drawLearned, drawLinks]) each();
  const rest = h(".groups", phrases.map(({ element }) => element), remembered);
  return h(".taste", lengthControl(session), h(".scroller", h(".groups", kindPicker(session)), groups, rest), learned);
}
