// The whole recording on one line: events, the score curve, the chosen clips and a strip of stills.

import { clamp, fill, h, percent, setStyle, svg } from "./dom.js";
import { clock, matchClock } from "./format.js";

const STILLS = 12;
const TICK_SECONDS = [5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];

/** Event time to a share of the line, and back. Periods lie end to end. */
class Axis {
  constructor(periods) {
    this.seconds = 0;
    this.periods = periods.map((span) => {
      const from = this.seconds;
      this.seconds += span.end - span.start;
      return { ...span, from };
    });
  }

  share(period, time) {
    const span = this.periods.find((span) => span.period === period);
    return span && span.start <= time + 1 && time - 1 <= span.end ? (span.from + time - span.start) / this.seconds : null;
  }

  moment(share) {
    const along = clamp(share, 0, 0.9999) * this.seconds;
    const span = this.periods.findLast((span) => span.from <= along);
    return { period: span.period, time: span.start + along - span.from };
  }

  box({ period, start, end }) {
    return { left: percent(this.share(period, start)), width: percent((end - start) / this.seconds) };
  }

  label({ period, time }) {
    const span = this.periods.find((span) => span.period === period);
    return span.name ? matchClock(span.clock + time) : clock(time);
  }
}

export function timeline(session, player) {
  const { recording } = session;
  const axis = new Axis(recording.periods);
  const [area, line, bands, playhead] = [svg("path", { class: "area" }), svg("path", { class: "line" }), h(".bands"), h(".playhead")];
  const usual = svg("path", { class: "usual", d: outline(recording.usual_curve) });
  const curve = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }, area, usual, line);
  const events = recording.events.filter(({ period, time }) => axis.share(period, time) !== null);
  const tip = h(".tip", { hidden: true });
  const stills = Array.from({ length: STILLS }, (_, step) => session.still(axis.moment((step + 0.5) / STILLS)));

  const shareAt = ({ clientX }) => (clientX - track.getBoundingClientRect().left) / track.clientWidth;
  const clipNear = (share) => nearest(session.cut.clips, (clip) => distance(share, axis.share(clip.period, clip.start), axis.share(clip.period, clip.end)));
  const eventNear = (share) => nearest(events, (event) => Math.abs(share - axis.share(event.period, event.time)));

  function nearest(items, away) {
    const best = items.reduce((best, item) => (!best || away(item) < away(best) ? item : best), null);
    return best && away(best) * track.clientWidth < 6 ? best : null;
  }

  /** What lies under the pointer, with a few pixels of grace, since a clip may be thinner than a finger. */
  function aim(pointer) {
    const share = shareAt(pointer);
    const event = pointer.target.closest(".events") && eventNear(share);
    if (event) return { label: event.label, ...axis.moment(axis.share(event.period, event.time) - 2 / axis.seconds) };
    const [at, clip] = [axis.moment(share), clipNear(share)];
    if (!clip) return { label: axis.label(at), ...at };
    const inside = clip.period === at.period && clip.start <= at.time && at.time <= clip.end;
    return { label: `${clip.when} ${clip.reason}`, period: clip.period, time: inside ? at.time : clip.start };
  }

  function point(pointer) {
    const { label, period, time } = aim(pointer);
    const share = clamp(shareAt(pointer), 0, 1);
    Object.assign(tip, { hidden: false, textContent: label });
    setStyle(tip, { left: percent(share), translate: percent(-share) });
    if (pointer.buttons) player.seek({ period, time });
  }

  function onkeydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    const seconds = step * (event.shiftKey ? 60 : 5);
    player.seek(axis.moment(axis.share(session.at.period, session.at.time) + seconds / axis.seconds));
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
      onkeydown,
    },
    events.length > 0 && h(".events", events.map((event) => marker(axis, event))),
    h(".curve", curve, bands),
    stills[0] && h(".strip", stills),
    h(".ticks", ticks(axis)),
    axis.periods.map((span) => span.name && h(".period", { style: axis.box(span) }, h("span", span.name))),
    playhead,
    tip,
  );

  function draw() {
    const { curve, clips, dropped } = session.cut;
    line.setAttribute("d", outline(curve));
    area.setAttribute("d", `${outline(curve)}L1 1L0 1z`);
    const band = (span, classes) => h("span.band", { style: axis.box(span), classes });
    fill(bands, dropped.map((span) => band(span, { dropped: true })), clips.map((clip) => band(clip, { kept: clip.kept })));
  }

  session.on("cut", draw);
  session.on("move", () => {
    const share = axis.share(session.at.period, session.at.time);
    setStyle(playhead, { left: percent(share) });
    Object.assign(track, { ariaValueNow: Math.round(100 * share), ariaValueText: axis.label(session.at) });
  });
  draw();
  return h("section.panel.timeline", { "aria-label": "Timeline" }, h("header", h("h2", "The whole recording"), legend(recording)), track);
}

const distance = (share, from, to) => Math.max(from - share, share - to, 0);

function outline(heights) {
  const points = heights.map((height, index) => `${(index / (heights.length - 1)).toFixed(4)} ${(0.99 - 0.88 * height).toFixed(3)}`);
  return `M${points.join("L")}`;
}

function marker(axis, { period, time, side, scores, needed }) {
  const classes = { scores, needed, home: side === 0, away: side === 1 };
  return h("span.event", { style: { left: percent(axis.share(period, time)) }, classes });
}

function ticks(axis) {
  const every = TICK_SECONDS.find((seconds) => axis.seconds / seconds <= 10) ?? axis.seconds;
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
