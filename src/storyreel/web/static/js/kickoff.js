// Finding where each period starts, by scrubbing to it.

import { h, select } from "./dom.js";
import { clock, parseClock } from "./format.js";
import { brand, icon } from "./icons.js";
import { scrubber } from "./scrubber.js";
import { stored } from "./stored.js";
import { troubles } from "./troubles.js";

const [LEAD_IN, EARLIEST] = [4, -2 * 3600];

export function kickoffPage(session) {
  const { title, films, kickoffs, needs, basis } = session.recording;
  const { element, screen, go } = scrubber(session, { eager: false });
  const unsent = stored(`kickoffs ${session.id} ${basis}`);
  const leave = () => (unsent.clear(), (location.hash = session.id));
  const done = h("button.primary.large", { onclick: save }, "Make my highlights");

  async function save() {
    const kickoff = Object.fromEntries(rows.filter((row) => row.anchor()).map((row) => [row.period, row.anchor()]));
    if (await session.setOptions({ kickoff })) leave();
  }

  function update() {
    const faults = rows.map((row) => row.draw());
    done.disabled = faults.some(Boolean) || (!!needs && !rows.some((row) => row.anchor()));
  }

  /** Its controls are made once, and are the only record of what has been marked. */
  function periodRow({ period, name, anchor, check }, index) {
    const usual = anchor ? { film: anchor[0] - 1, text: clock(anchor[1]), exact: anchor[1] } : { film: Math.min(index, films.length - 1), text: "" };
    const begun = unsent.get({})[period] ?? usual;
    let { exact } = begun;
    const changed = () => (unsent.set({ ...unsent.get({}), [period]: { film: film(), text: field.value, exact } }), update());
    const field = h("input.figure", { value: begun.text, placeholder: "0:00", "aria-label": `${name} starts at`, oninput: changed });
    const part = select({ "aria-label": `${name} is in`, hidden: films.length < 2, onchange: changed }, films.map((each, number) => [number, each.name]), begun.film);
    const film = () => Number(part.value);
    const time = () => (exact != null && clock(exact) === field.value ? exact : parseClock(field.value));
    const mark = (film, seconds) => (([part.value, exact, field.value] = [film, seconds, seconds === null ? "" : clock(seconds)]), changed());
    const test = () => (go(...locate(films, film(), time() + check.time - LEAD_IN)), screen.play());
    const fault = h("p.trouble", { role: "alert" });
    const links = h(
      ".links",
      h("button.link", { onclick: test }, `Check it: ${check.label}${check.within > 10 ? `, within ${clock(check.within)}` : ""}`),
      h("button.link", { onclick: () => (mark(film(), null), field.focus()), "aria-label": `Clear ${name}` }, "Clear"),
    );
    const here = h("button", { onclick: () => mark(screen.film, screen.time) }, icon("flag"), "It starts here");
    const item = h("li", h("h2", h("span.tick", icon("check")), name), h(".row", here, field), part, fault, links);

    function problem() {
      if (!field.value.trim()) return "";
      if (!(time() >= EARLIEST)) return "Write the time like 12:34, or -0:30 if filming began late.";
      return time() < films[film()].seconds ? "" : `${films[film()].name} ends at ${clock(films[film()].seconds)}.`;
    }

    const row = { period, item, anchor: () => field.value.trim() && !problem() && [film() + 1, time()] };
    row.draw = () => {
      item.classList.toggle("set", !!row.anchor());
      [links.hidden, fault.hidden] = [!row.anchor(), !problem()];
      return (fault.textContent = problem());
    };
    return row;
  }

  const rows = kickoffs.map(periodRow);
  const [part, time] = rows[0]?.anchor() || [1, 0];
  go(part - 1, time);
  update();
  return h(
    ".scrubbing",
    h("header.bar", brand(), h("p.title", title)),
    troubles(session),
    h(
      "main",
      h(".intro", h("h1", "When does play start?"), h("p.quiet", "Move the video to each kick-off and mark it. A second or two off is fine.")),
      element,
      h(".marks", h("ol.periods", rows.map(({ item }) => item)), done, !needs && h("button", { onclick: leave }, "Back, with no change")),
    ),
  );
}

/** A time past the end of one part lies in the next. */
function locate(films, film, time) {
  const beyond = time - films[film].seconds;
  return beyond > 0 && films[film + 1] ? locate(films, film + 1, beyond) : [film, time];
}
