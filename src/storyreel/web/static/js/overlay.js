// What an export will put on the picture, drawn over the player; and a meeting's subtitles.

import { cropFrame } from "./crop.js";
import { fill, h, setStyle } from "./dom.js";

const MUSIC_VOLUME = 0.3;
const GRAPHICS = {
  scoreline: ({ home, figures, away, note }) => h(".scoreline", h("span", home), h("b", figures), h("span", away), note && h("span", note)),
  card: ({ label, lines, points, note }) =>
    h(".title-card", label && h("small", label), lines.map((line, index) => h("p", h("span", line), points[index] && h("b", points[index]))), note && h("small", note)),
};

export function overlay(session, player) {
  const { video } = player.screen;
  const [graphics, logo, music] = [h(".graphics"), h("img.logo", { alt: "", hidden: true }), h("audio", { loop: true })];
  const frame = cropFrame(session, player);
  const element = h(".overlay", h(".picture", frame.element), music);
  const source = (part, stamp) => `api/projects/${session.id}/finish/${part}?${new URLSearchParams({ stamp })}`;
  let shown;

  function subtitle() {
    const { time } = session.at;
    const said = session.recording.events.findLast((event) => event.start <= time && time <= event.end && event.text && !event.removed);
    return said && [0, 0, said.player, said.text];
  }

  function follow() {
    const { at, clip, cut, recording } = session;
    const [width, height] = recording.films[player.screen.film ?? 0].size;
    setStyle(element, { "--shape": width / height || 16 / 9 });
    frame.follow(width / height);
    const item = cut.finish?.clips[cut.clips.indexOf(clip)];
    const isUp = (start, end) => start <= at.time - clip.start + 1e-3 && at.time - clip.start < end;
    const titles = item?.titles.filter(({ start, end }) => isUp(start, end)) ?? [];
    const hasWords = recording.is_spoken || cut.finish?.captions;
    const caption = hasWords && (item ? item.captions.find(([start, end]) => isUp(start, end)) : recording.is_spoken && subtitle());
    if (shown === (shown = JSON.stringify([titles, caption]))) return;
    const words = caption && h(".subtitle", caption[2] && h("b", caption[2]), h("p", caption[3]));
    fill(graphics, titles.map((title) => GRAPHICS[title.kind](title)), words);
  }

  function draw() {
    const { finish } = session.cut;
    setStyle(element, { "--brand": finish?.colours[0] ?? "", "--brand-accent": finish?.colours[1] ?? "" });
    logo.hidden = !finish?.logo;
    load(logo, finish?.logo && source("logo", finish.logo));
    load(music, finish?.music && source("music", session.options.music));
    playMusic();
  }

  function playMusic() {
    Object.assign(music, { volume: MUSIC_VOLUME, muted: video.muted });
    if (player.playing && session.cut.finish?.music) music.play().catch(() => {});
    else music.pause();
  }

  frame.element.append(graphics, logo);
  for (const name of ["play", "pause", "volumechange"]) video.addEventListener(name, playMusic);
  session.signal.addEventListener("abort", () => music.pause());
  session.on("cut", draw);
  session.on("move", follow);
  draw();
  return element;
}

function load(media, address) {
  if (address && media.getAttribute("src") !== address) media.src = address;
}
