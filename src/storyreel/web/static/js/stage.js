// The picture, its caption and its controls.

import { fill, h, percent, setStyle } from "./dom.js";
import { clock } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { trimmer } from "./trimmer.js";

const [BEFORE_A_MOMENT, AFTER_A_MOMENT] = [4, 6];

/** Returns the element, and `trim(clip)`, which opens the trimmer in it. */
export function stage(session, player) {
  const { screen } = player;
  const [caption, segments, elapsed, below] = [h(".caption"), h(".segments"), h("span.figure"), h(".below")];
  const play = iconButton("play", "Play or pause", () => player.toggle());
  play.classList.add("primary");
  const mute = iconButton("sound", "Sound on or off", () => (screen.video.muted = !screen.video.muted));
  const transport = h(
    ".transport",
    iconButton("previous", "Previous clip", () => player.previous()),
    screen && play,
    iconButton("next", "Next clip", () => player.next()),
    segments,
    elapsed,
    screen && [mute, iconButton("expand", "Full screen", () => screen.element.requestFullscreen())],
  );
  let captioned = null;

  function addMoment() {
    const { period, time } = session.at;
    session.mark("keep", { period, start: time - BEFORE_A_MOMENT, end: time + AFTER_A_MOMENT });
  }

  function drawCaption(clip) {
    captioned = clip;
    if (clip) fill(caption, h("span.when", clip.when), h("p", clip.reason));
    else fill(caption, h("p.quiet", "Not in your reel"), h("button", { onclick: addMoment }, icon("plus"), "Add this moment"));
  }

  function follow() {
    const { at, clip, cut } = session;
    if (clip !== captioned) drawCaption(clip);
    let seconds = 0;
    cut.clips.forEach(({ period, start, end }, index) => {
      const played = period === at.period ? Math.min(Math.max(at.time, start), end) - start : period < at.period ? end - start : 0;
      setStyle(segments.children[index], { "--played": percent(played / (end - start)) });
      seconds += played;
    });
    elapsed.textContent = `${clock(seconds)} / ${clock(cut.seconds)}`;
  }

  function drawSegments() {
    const segment = (clip) => h("span", { style: { flex: clip.end - clip.start }, onclick: () => player.show(clip) });
    fill(segments, session.cut.clips.map(segment));
  }

  function trim(clip) {
    const close = () => {
      fill(below, caption, transport);
      play.focus({ preventScroll: true });
    };
    fill(below, trimmer(session, player, clip, close));
    below.querySelector("input").focus({ preventScroll: true });
    if (element.getBoundingClientRect().top < 0) element.scrollIntoView();
  }

  session.on("cut", drawSegments);
  session.on("move", follow);
  screen?.video.addEventListener("click", () => player.toggle());
  screen?.video.addEventListener("volumechange", () => fill(mute, icon(screen.video.muted ? "muted" : "sound")));
  for (const name of ["play", "pause", "emptied"]) {
    screen?.video.addEventListener(name, () => fill(play, icon(player.playing ? "pause" : "play")));
  }
  drawSegments();
  fill(below, caption, transport);
  const element = h("section.panel.stage", { "aria-label": "Preview", classes: { blind: !screen } }, screen?.element, below);
  return { element, trim };
}
