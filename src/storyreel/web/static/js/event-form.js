// The form in which an event is renamed, reworded or moved.

import { field, h, select } from "./dom.js";
import { className, clock, matchClock, parseClock } from "./format.js";
import { formDialog, toast } from "./notices.js";

const ADDED_TIME = 8 * 60;

/** `playhead` is the period and time to which the event can be moved with one press. */
export function eventDialog(session, event, playhead) {
  const { classes, choices, periods, is_spoken } = session.recording;
  const suggested = (name, values) => [h("input", { value: event[name], maxlength: 200, list: `${name}s` }), h("datalist", { id: `${name}s` }, values.map((value) => h("option", { value })))];
  const [[player, players], [team, teams]] = [suggested("player", choices.players), suggested("team", choices.teams)];
  // Saving confirms an event, which must not tick an outcome that is unticked.
  const shownType = event.type === "decision" && event.outcome?.ticked === false ? "information" : event.type;
  const type = select({}, [...new Set([...classes.map(({ name }) => name), event.type])].map((name) => [name, className(name)]), shownType);
  const text = h("textarea", { rows: 3, maxlength: 5000 }, event.text);
  const periodOf = (number) => periods.find(({ period }) => period === number) ?? { period: number, clock: 0 };
  function written({ period, time }) {
    const { name, clock: begins, counts_from } = periodOf(period);
    return counts_from ? matchClock(counts_from - time) : name ? matchClock(begins + time) : clock(time);
  }
  const time = h("input.figure", { value: written({ period: event.period, time: event.start }), "aria-label": "Time" });
  let moved = null;
  const here = h("button", { type: "button", onclick: () => (time.value = written((moved = playhead))) }, "Move to the playhead");

  function place() {
    if (moved && time.value === written(moved)) return [moved.period, moved.time];
    if (time.value === time.defaultValue) return null;
    const own = periodOf((moved ?? event).period);
    if (own.counts_from) return [own.period, own.counts_from - parseClock(time.value)];
    if (!own.name) return [own.period, parseClock(time.value)];
    const [, minute, added] = time.value.trim().match(/^(\d+)['’]?(?:\s*\+\s*(\d+))?['’]?$/) ?? [];
    const named = minute ? 60 * minute - 30 : parseClock(time.value);
    const typed = named + 60 * (added ?? 0);
    // 47:00 is the first half's added time for an event of that half, and otherwise in the second.
    const isOwn = !added && own.clock <= typed && typed - own.clock <= own.end && typed < (periods.find(({ period }) => period > own.period)?.clock ?? Infinity) + ADDED_TIME;
    const { period, clock: begins } = isOwn ? own : (periods.findLast(({ clock }) => clock <= named) ?? own);
    return [period, typed - begins];
  }

  function save() {
    const controls = Object.entries({ type, player, team, text }).filter(([name, { value }]) => value !== (event[name] ?? ""));
    const at = place();
    if (Number.isNaN(at?.[1])) return toast("Write the time like 12:34.", null, "trouble"), false;
    return session.changeEvent("correct", event, { words: Object.fromEntries(controls.map(([name, { value }]) => [name, value])), at });
  }

  const canRestore = event.corrected && !event.tagged;
  const restore = canRestore && h("button", { type: "button", onclick: () => (box.close(), session.changeEvent("restore-event", event)) }, "Put back as found");
  const rows = [field("What", type), field(is_spoken ? "Speaker" : "Player", player), !is_spoken && field("Team", team), field("Words", text), field("When", h(".row", time, here))];
  const box = formDialog(`${event.clock} ${event.label}`, [rows, players, teams], "Save", save, restore);
}
