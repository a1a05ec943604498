// Finding where each period starts, by scrubbing to it.

import { fill, h } from "./dom.js";
import { clock, parseClock } from "./format.js";
import { brand, icon, iconButton } from "./icons.js";
import { toast } from "./notices.js";
import { Screen } from "./screen.js";

const NUDGES = [-60, -10, -1, 1, 10, 60];

export function kickoffPage(id, { title, films, kickoffs }, reopen, wasOpen, signal) {
  const screen = new Screen(id, films, signal, { eager: false });
  const anchors = new Map(kickoffs.filter(({ anchor }) => anchor).map(({ period, anchor }) => [period, anchor]));
  const [periods, parts, now] = [h("ol.periods"), h(".chips"), h("output.figure")];
  const go = (film, time) => (screen.seek(film, time), draw());
  const oninput = () => go(screen.film, Number(scrubber.value));
  const scrubber = h("input", { type: "range", min: 0, step: 1, "aria-label": "Position in the video", oninput });
  const play = iconButton("play", "Play or pause", () => (screen.playing ? screen.pause() : screen.play()));
  const onclick = () => reopen({ kickoff: Object.fromEntries(anchors) });
  const done = h("button.primary.large", { onclick }, "Make my highlights");

  function follow() {
    scrubber.max = films[screen.film].seconds;
    scrubber.value = screen.time;
    scrubber.ariaValueText = now.textContent = clock(screen.time);
  }

  function set(period, film, time) {
    if (Number.isNaN(time)) toast("Write the time like 12:34, or -0:30 if filming began late.", null, "trouble");
    else anchors.set(period, [film + 1, time]);
    done.disabled = !anchors.size;
  }

  function periodRow({ period, name, check }) {
    const [part, time] = anchors.get(period) ?? [];
    const field = h("input.figure", {
      value: part ? clock(time) : "",
      placeholder: "0:00",
      "aria-label": `${name} starts at`,
      "data-key": `time ${period}`,
      onchange: () => {
        set(period, part ? part - 1 : screen.film, parseClock(field.value));
        // Drawing replaces the buttons, so it waits for the click that ended the typing.
        setTimeout(draw, 250);
      },
    });
    const here = { "data-key": `set ${period}`, onclick: () => (set(period, screen.film, screen.time), draw()) };
    const test = () => (go(...locate(films, part - 1, time + check.time - 4)), screen.play());
    return h(
      "li",
      { classes: { set: part } },
      h("h2", h("span.tick", part && icon("check")), name, part && films.length > 1 && h("span.quiet", `part ${part}`)),
      h(".row", h("button", here, icon("flag"), "It starts here"), field),
      part && h("button.link", { onclick: test }, `Check it: ${check.label}`),
    );
  }

  function draw() {
    const chip = ({ name }, film) =>
      h("button.chip", { "aria-pressed": film === screen.film, "data-key": name, onclick: () => go(film, 0) }, name);
    fill(parts, films.length > 1 && films.map(chip));
    fill(periods, kickoffs.map(periodRow));
    done.disabled = !anchors.size;
    follow();
  }

  const nudge = (seconds) =>
    h("button", { onclick: () => go(screen.film, screen.time + seconds) }, `${seconds < 0 ? "−" : "+"}${Math.abs(seconds)} s`);
  screen.video.addEventListener("timeupdate", follow);
  for (const name of ["play", "pause"]) {
    screen.video.addEventListener(name, () => fill(play, icon(screen.playing ? "pause" : "play")));
  }
  const [part, time] = anchors.values().next().value ?? [1, 0];
  go(part - 1, time);

  return h(
    ".kickoff",
    h("header.bar", brand(), h("p.title", title)),
    h(
      "main",
      h(".intro", h("h1", "When does play start?"), h("p.quiet", "Move the video to each kick-off and mark it. A second or two off is fine.")),
      h(".panel.scrub", parts, screen.element, h(".transport", play, scrubber, now), h(".nudges", NUDGES.map(nudge))),
      h(".marks", periods, done, wasOpen && h("button", { onclick: () => reopen() }, "Back, with no change")),
    ),
  );
}

/** A time past the end of one part lies in the next. */
function locate(films, film, time) {
  const beyond = time - films[film].seconds;
  return beyond > 0 && films[film + 1] ? locate(films, film + 1, beyond) : [film, time];
}
