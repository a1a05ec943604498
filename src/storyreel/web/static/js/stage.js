// The picture, its caption and its controls.

import { fill, h, once, percent, setStyle } from "./dom.js";
import { clock } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { overlay } from "./overlay.js";
import { trimmer } from "./trimmer.js";

/** Returns the element, with `trim(clip)`, `closeTrim()`, `finishTrim()` and `addMoment()`. */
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
  let [captioned, trimming, trimmedFor] = [null, null, null];

  function addMoment() {
    const { period, time } = session.at;
    if (!session.clip) session.change("add", () => ({ period, time }));
  }

  function drawCaption(clip) {
    captioned = clip;
    if (clip) fill(caption, h("span.when", clip.when), h("p", clip.reason));
    else fill(caption, h("p.quiet", "Not in your reel"), h("button", { onclick: once(addMoment) }, icon("plus"), "Add this moment"));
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

  async function trim(clip) {
    if (trimming) await trimming.finish();
    if (trimming) return;
    const onClose = () => {
      trimming = null;
      fill(below, caption, transport);
      play.focus({ preventScroll: true });
    };
    [trimming, trimmedFor] = [trimmer(session, player, clip, onClose), session.viewer];
    fill(below, trimming.element);
    below.querySelector("input")?.focus({ preventScroll: true });
    if (element.getBoundingClientRect().top < 0) element.scrollIntoView();
  }

  const closeTrim = () => trimming?.close();

  screen?.element.append(overlay(session, player));
  session.on("cut", () => (trimmedFor !== session.viewer || trimming?.isDropped()) && closeTrim());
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
  return { element, trim, closeTrim, finishTrim: () => trimming?.finish(), addMoment };
}
