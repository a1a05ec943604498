// The whole recording on one line that zooms: events, the score curve, the chosen clips and a strip of stills.

import { Axis } from "./axis.js";
import { clamp, fill, h, percent, setStyle, svg } from "./dom.js";
import { iconButton } from "./icons.js";

const STILLS = 12;
const TICK_SECONDS = [2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];
const [NARROWEST_VIEW, ASIDE] = [20, 11];

/** `onEvent(event)` is called when an event is pressed. Returns the element, and `zoom(factor)`. */
export function timeline(session, player, onEvent) {
  const { recording } = session;
  const axis = new Axis(recording.periods);
  const [area, line, usual] = ["area", "line", "usual"].map((name) => svg("path", { class: name }));
  const curve = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }, area, usual, line);
  const [bands, playhead, markers, strip, scale] = [h(".bands"), h(".playhead"), h(".events"), h(".strip"), h(".ticks")];
  const tip = h(".tip", { hidden: true });
  const closest = Math.max(1, Math.min(axis.seconds / NARROWEST_VIEW, 128));
  let [placed, magnified, settling] = [[], 1, null];

  const shareAt = ({ clientX }) => (clientX - track.getBoundingClientRect().left) / track.clientWidth;
  const clipNear = (share) => nearest(session.cut.clips, (clip) => distance(share, axis.share(clip.period, clip.start), axis.share(clip.period, clip.end)));
  // A goal's marker is larger than the others, and lies over them.
  const eventNear = (share) => nearest(placed, (mark) => Math.abs(share - mark.share - mark.aside / track.clientWidth) - (mark.event.needed ? 3 / track.clientWidth : 0));
  const here = () => axis.share(session.at.period, session.at.time);

  function nearest(items, away) {
    const best = items.reduce((best, item) => (!best || away(item) < away(best) ? item : best), null);
    return best && away(best) * track.clientWidth < 6 ? best : null;
  }

  /** What lies under the pointer, with a few pixels of grace, since a clip may be thinner than a finger. */
  function aim(pointer) {
    const share = shareAt(pointer);
    const { event } = (pointer.target.closest(".events") && eventNear(share)) ?? {};
    if (event) return { event, label: `${event.clock} ${event.label}`, ...axis.moment(axis.share(event.period, event.start) - (event.end > event.start ? 0 : 2 / axis.seconds)) };
    const [at, clip] = [axis.moment(share), clipNear(share)];
    if (!clip) return { label: axis.label(at), ...at };
    const inside = clip.period === at.period && clip.start <= at.time && at.time <= clip.end;
    return { label: `${clip.when} ${clip.reason}`, period: clip.period, time: inside ? at.time : clip.start };
  }

  function point(pointer) {
    const { label, period, time, event } = aim(pointer);
    const share = clamp((pointer.clientX - view.getBoundingClientRect().left) / view.clientWidth, 0, 1);
    Object.assign(tip, { hidden: false, textContent: label });
    setStyle(tip, { left: percent(share), translate: percent(-share) });
    if (pointer.buttons) player.seek({ period, time });
    if (event && pointer.type === "pointerdown") onEvent(event);
  }

  function onkeydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    player.seek(axis.moment(here() + (step * (event.shiftKey ? 60 : 5)) / axis.seconds));
  }

  /** It keeps the share `around` at the same place on the screen; by default, the playhead. */
  function zoom(factor, around = here()) {
    const from = clamp(around * track.clientWidth - view.scrollLeft, 0, view.clientWidth);
    magnified = clamp(magnified * factor, 1, closest);
    setStyle(track, { width: percent(magnified) });
    view.scrollLeft = around * track.clientWidth - from;
    drawScale();
    settle();
  }

  function drawScale() {
    fill(scale, ticks(axis, magnified));
    [zoomOut.disabled, zoomIn.disabled] = [magnified <= 1, magnified >= closest];
  }

  /** Only the part in view gets stills. */
  function drawStills() {
    const from = view.scrollLeft / (track.clientWidth || 1);
    fill(strip, Array.from({ length: STILLS }, (_, step) => session.still(axis.moment(from + (step + 0.5) / STILLS / magnified))));
    strip.hidden = !strip.children.length;
  }

  const settle = () => (clearTimeout(settling), (settling = setTimeout(drawStills, 200)));

  function drawEvents() {
    const { events, usual_curve, is_spoken } = session.recording;
    placed = spread(axis, events.filter((event) => !event.removed && (!is_spoken || event.outcome)));
    fill(markers, placed.map(marker));
    markers.hidden = !events.length;
    usual.setAttribute("d", outline(usual_curve));
  }

  function draw() {
    const { curve, clips, dropped } = session.cut;
    line.setAttribute("d", outline(curve));
    area.setAttribute("d", `${outline(curve)}L1 1L0 1z`);
    const band = (span, classes) => h("span.band", { style: axis.box(span), classes });
    fill(bands, dropped.map((span) => band(span, { dropped: true })), clips.map((clip) => band(clip, { kept: clip.mark })));
  }

  function follow() {
    setStyle(playhead, { left: percent(here()) });
    Object.assign(track, { ariaValueNow: Math.round(100 * here()), ariaValueText: axis.label(session.at) });
    const seen = magnified > 1 ? here() * track.clientWidth - view.scrollLeft : 0;
    if (seen < 0 || (seen && seen > view.clientWidth)) view.scrollLeft += seen - view.clientWidth / 2;
  }

  const track = h(
    ".track",
    {
      role: "slider",
      tabindex: 0,
      "aria-label": "Position in the whole recording",
      onpointerdown: (pointer) => (point(pointer), track.setPointerCapture(pointer.pointerId)),
      onpointermove: point,
      onpointerleave: () => (tip.hidden = true),
      onwheel: (wheel) => (wheel.ctrlKey || wheel.metaKey) && (wheel.preventDefault(), zoom(wheel.deltaY < 0 ? 1.25 : 0.8, shareAt(wheel))),
      onkeydown,
    },
    markers,
    h(".curve", curve, bands),
    strip,
    scale,
    axis.periods.map((span) => span.name && h(".period", { style: axis.box(span) }, h("span", span.name))),
    playhead,
  );
  const view = h(".view", { onscroll: settle }, track);
  const [zoomOut, zoomIn] = [iconButton("minus", "Zoom out", () => zoom(0.5)), iconButton("plus", "Zoom in", () => zoom(2))];

  session.on("recording", drawEvents);
  session.on("cut", draw);
  session.on("move", follow);
  for (const each of [drawEvents, draw, drawScale, drawStills]) each();
  const header = h("header", h(".row", h("h2", "The whole recording"), zoomOut, zoomIn), legend(recording));
  return { element: h("section.panel.timeline", { "aria-label": "Timeline" }, header, h(".line", view, tip)), zoom };
}

const distance = (share, from, to) => Math.max(from - share, share - to, 0);

function outline(heights) {
  const points = heights.map((height, index) => `${(index / (heights.length - 1)).toFixed(4)} ${(0.99 - 0.88 * height).toFixed(3)}`);
  return `M${points.join("L")}`;
}

/** Events that share a minute are spread over it, and those that share a second stand aside by some pixels. */
function spread(axis, events) {
  const place = (event, index, { length }) => {
    const { period, start, end } = event;
    return { event, share: axis.share(period, start + ((index + 0.5) / length) * (end - start)), aside: end > start ? 0 : ASIDE * index };
  };
  const groups = Map.groupBy(events, ({ period, start, end }) => String([period, start, end])).values();
  return [...groups].flatMap((group) => group.sort((one, other) => !one.needed - !other.needed).map(place)).filter(({ share }) => share !== null);
}

function marker({ event: { side, scores, needed, outcome, sure }, share, aside }) {
  const classes = { scores, needed: needed || outcome?.ticked, unsure: sure < 0.5, home: side === 0, away: side === 1 };
  return h("span.event", { style: { left: `calc(${percent(share)} + ${aside}px)` }, classes });
}

function ticks(axis, magnified) {
  const every = TICK_SECONDS.find((seconds) => axis.seconds / magnified / seconds <= 10) ?? axis.seconds;
  return axis.periods.map(({ period, start, end }) => {
    const marks = [];
    for (let time = Math.max(0, Math.ceil(start / every)) * every; time < end - 0.8 * every; time += every) {
      marks.push(h("span", { style: { left: percent(axis.share(period, time)) } }, axis.label({ period, time })));
    }
    return marks;
  });
}

function legend({ choices }) {
  const key = (kind, label) => h("li", h(`span.key.${kind}`), label);
  const teams = choices.teams.length === 2 && [key("home", choices.teams[0]), key("away", choices.teams[1])];
  return h("ul.legend", key("chosen", "In your reel"), key("yours", "Interest to you"), key("usual", "To anyone"), teams);
}
