// A player for the whole of each video, on the pages that mark kick-offs and tag events.

import { fill, h } from "./dom.js";
import { clock } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { Screen } from "./screen.js";

const NUDGES = [-60, -10, -1, 1, 10, 60];

/** Returns the element, its `screen`, `go(film, time)`, `nudge(seconds)` and `toggle()`. `more` goes under it. */
export function scrubber({ id, recording: { films }, signal }, { eager }, more) {
  const screen = new Screen(id, films, signal, { eager });
  const [parts, now] = [h(".chips"), h("output.figure")];
  const oninput = () => go(screen.film, Number(slider.value));
  const slider = h("input", { type: "range", min: 0, step: 1, "aria-label": "Position in the video", oninput });
  const toggle = () => (screen.playing ? screen.pause() : screen.play());
  const play = iconButton("play", "Play or pause", toggle);
  const nudge = (seconds) => go(screen.film, screen.time + seconds);
  const chips = films.map(({ name }, film) => h("button.chip", { onclick: () => go(film, 0) }, name));

  function follow() {
    slider.max = films[screen.film].seconds;
    slider.value = screen.time;
    slider.ariaValueText = now.textContent = clock(screen.time);
  }

  function go(film, time) {
    screen.seek(film, time);
    chips.forEach((chip, index) => (chip.ariaPressed = index === film));
    follow();
  }

  const nudgeButton = (seconds) => h("button", { onclick: () => nudge(seconds) }, `${seconds < 0 ? "−" : "+"}${Math.abs(seconds)} s`);
  screen.video.addEventListener("timeupdate", follow);
  screen.video.addEventListener("click", toggle);
  screen.video.addEventListener("ended", () => films[screen.film + 1] && (go(screen.film + 1, 0), screen.play()));
  for (const name of ["play", "pause"]) screen.video.addEventListener(name, () => fill(play, icon(screen.playing ? "pause" : "play")));
  fill(parts, films.length > 1 && chips);
  const element = h(".panel.scrub", parts, screen.element, h(".transport", play, slider, now), h(".nudges", NUDGES.map(nudgeButton)), more);
  return { element, screen, go, nudge, toggle };
}
