// Tagging by hand: the video plays, and one key marks each event.

import { fill, h, once } from "./dom.js";
import { eventDialog } from "./event-form.js";
import { EVENT_TABLE, startExport } from "./exports.js";
import { className, count } from "./format.js";
import { historyButtons, historyKeys } from "./history.js";
import { brand, iconButton } from "./icons.js";
import { digitOf, listenForKeys } from "./keys.js";
import { kindPicker } from "./kind.js";
import { scrubber } from "./scrubber.js";
import { squadPicker } from "./squads.js";
import { stored } from "./stored.js";

const SPEEDS = [1, 2, 3, 4];
const [KEYED, LEAD_IN, SAME_NUMBER] = [12, 4, 2000];

export function taggingPage(session) {
  const { title, classes, is_tagged } = session.recording;
  const speeds = SPEEDS.map((speed) => h("button.chip", { onclick: () => setSpeed(speed) }, `${speed}×`));
  const { element, screen, go, nudge, toggle } = scrubber(session, { eager: true }, h(".chips", { role: "group", "aria-label": "Speed" }, speeds));
  const [list, total] = [h("ol.tags"), h("h3")];
  const squads = squadPicker(session, (words) => name(() => words));
  const position = stored(`tagging ${session.id}`);
  const tags = () => session.recording.events.filter((event) => event.tagged);
  const latest = () => tags().reduce((last, event) => (last?.id > event.id ? last : event), null);
  let digits = { text: "", at: -Infinity };

  function setSpeed(speed) {
    if (!SPEEDS.includes(speed)) return;
    screen.video.defaultPlaybackRate = screen.video.playbackRate = speed;
    speeds.forEach((chip, index) => (chip.ariaPressed = SPEEDS[index] === speed));
  }

  /** The time is read at once, however long earlier tags take to save. */
  function tag(type, isTheirs) {
    const at = { film: screen.film, time: screen.time, speed: screen.playing ? screen.video.playbackRate : 0 };
    const words = { type, team: squads.team(isTheirs ? 1 : 0) };
    digits.at = -Infinity;
    session.change("tag", () => ({ ...at, words }));
  }

  /** Say who did the latest tag, which may still be on its way. */
  function name(words) {
    session.change("correct", () => (latest() ? { event: latest().id, words: words(latest()) } : null));
  }

  function number(event) {
    const goesOn = digits.text.length < 2 && event.timeStamp - digits.at < SAME_NUMBER;
    const { text } = (digits = { text: (goesOn ? digits.text : "") + digitOf(event), at: event.timeStamp });
    name(({ team }) => ({ player: squads.wearing(text, team) }));
  }

  function playhead() {
    const place = session.recording.placements.findLast(({ film, start, offset }) => film === screen.film && start + offset <= screen.time + 1e-3);
    return place && { period: place.period, time: screen.time - place.offset };
  }

  function row(event) {
    const watch = () => {
      const { film, time } = session.locate({ period: event.period, time: event.start });
      go(film, time - LEAD_IN);
      screen.play();
    };
    return h(
      "li",
      { "aria-current": event === latest() },
      h("button.watch", { onclick: watch, "data-key": `watch ${event.id}` }, h("span.when", event.clock), event.label),
      iconButton("edit", `Edit ${event.clock}`, () => eventDialog(session, event, playhead()), { "data-key": `edit ${event.id}` }),
      iconButton("close", `Remove ${event.clock}`, once(() => session.changeEvent("remove-event", event))),
    );
  }

  function draw() {
    total.textContent = count(tags().length, "tag");
    fill(list, tags().reverse().map(row));
    done.disabled = table.disabled = !session.cut;
  }

  const keyed = withKeys(classes.slice(0, KEYED));
  const showKeys = listenForKeys(
    [
      ...keyed.map(({ name, key }) => [key, `${className(name)}; with Shift, for the other team`, ({ shiftKey }) => tag(name, shiftKey)]),
      ["0-9", "The number of the player who did the latest tag", number],
      ["Space", "Play or pause", toggle],
      ["←", "Back 5 seconds", () => nudge(-5)],
      ["→", "On 5 seconds", () => nudge(5)],
      ["+", "Faster", () => setSpeed(screen.video.playbackRate + 1)],
      ["-", "Slower", () => setSpeed(screen.video.playbackRate - 1)],
      ...historyKeys(session),
    ],
    session.signal,
  );
  const kind = ({ name, key }) => h("button", { onclick: ({ shiftKey }) => tag(name, shiftKey) }, h("kbd.for-keyboards", key), className(name));
  const done = h("button.primary", { onclick: () => (location.hash = session.id) }, "Make my highlights");
  const table = h("button.link", { onclick: () => startExport(session, EVENT_TABLE) }, "Export an event table");
  screen.video.addEventListener("timeupdate", () => screen.video.readyState && position.set([screen.film, screen.time]));
  session.on("recording", draw);
  go(...position.get([0, 0]));
  setSpeed(1);
  draw();
  const tools = h(".tools", historyButtons(session), iconButton("keys", "Keyboard shortcuts", showKeys, { classes: { "for-keyboards": true } }));
  const help = "Press a key as you see it happen, and then the player’s number. Hold Shift for the other team.";
  return h(
    ".scrubbing.tagging",
    h("header.bar", brand(), h("h1.title", title), tools, done),
    h(
      "main",
      element,
      h(
        ".panel.marks",
        is_tagged && kindPicker(session),
        h("p.quiet.for-keyboards", help),
        h(".kinds", { role: "group", "aria-label": "Tag" }, keyed.map(kind)),
        squads.element,
        h("section", h("header", total, table), list),
      ),
    ),
  );
}

/** Each class gets its first letter if that is free, or else a later one, consonants first. */
function withKeys(classes) {
  const taken = new Set();
  return classes.map(({ name }) => {
    const letters = name.toUpperCase().replace(/[^A-Z]/g, "");
    const key = [...(letters.charAt(0) + letters.replace(/[AEIOU]/g, "") + letters + "ZXQJKYWV")].find((letter) => !taken.has(letter));
    taken.add(key);
    return { name, key };
  });
}
