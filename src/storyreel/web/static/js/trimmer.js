// Two handles that move a clip's edges. The picture follows the one that moves.

import { clamp, h, percent, setStyle } from "./dom.js";
import { icon } from "./icons.js";

const [REACH, SHORTEST, STEP] = [15, 3, 0.25];

/** Returns the element, `close()`, which leaves the trim unsaved, `finish()`, which saves any change, and `isDropped()`. */
export function trimmer(session, player, clip, onClose) {
  const { period } = clip;
  const bounds = session.recording.periods.find((span) => span.period === period);
  // Whole steps from the clip's start, so that an edge which is left alone does not move.
  const least = clip.start - Math.floor(Math.min(REACH, clip.start - bounds.start) / STEP) * STEP;
  const most = Math.min(clip.end + REACH, bounds.end);
  const span = { period, start: clip.start, end: clip.end };
  const [window, length] = [h(".window"), h("strong.figure")];

  function draw() {
    const share = (seconds) => percent(seconds / (most - least));
    setStyle(window, { left: share(span.start - least), width: share(span.end - span.start) });
    length.textContent = `${(span.end - span.start).toFixed(1)} s`;
  }

  function handle(edge, label, limits) {
    const oninput = () => {
      input.value = span[edge] = clamp(Number(input.value), ...limits());
      player.screen?.pause();
      player.seek({ period, time: span[edge] - (edge === "end" ? 0.05 : 0) });
      draw();
    };
    const input = h("input", { type: "range", min: least, max: most, step: STEP, "aria-label": label, oninput });
    input.value = span[edge];
    return input;
  }

  function close() {
    player.range = null;
    onClose();
  }

  async function save() {
    // Only a keep pins a clip, so one that has moved while it was being trimmed is still trimmed as it was seen.
    const { start, end } = clip;
    const isUnmarked = () => !session.cut.clips.some((other) => other.mark && other.period === period && other.start < end && start < other.end);
    const to = [span.start, span.end];
    const saved = clip.mark ? session.changeClip("trim", clip, { to }) : session.change("trim", (isStale) => (!isStale || isUnmarked()) && { period, start, end, to });
    if (!(await saved)) return;
    close();
    player.show(session.cut.clips.find((other) => other.mark && other.period === period && other.end > Math.max(span.start, start) + STEP) ?? span);
  }

  const strip = [0, 1, 2, 3, 4, 5, 6, 7].map((step) => session.still({ period, time: least + ((step + 0.5) / 8) * (most - least) }));
  const element = h(
    ".trimmer",
    { onkeydown: ({ key, target }) => key === "Enter" && target.type === "range" && save() },
    h(
      ".handles",
      h(".track", h(".strip", strip), window),
      handle("start", "Start of the clip", () => [least, span.end - SHORTEST]),
      handle("end", "End of the clip", () => [span.start + SHORTEST, most]),
    ),
    h(
      ".row",
      player.screen && h("button", { onclick: () => (player.show(span), player.screen.play()) }, icon("play"), "Play"),
      h("p", length, h("span.quiet", " Drag either end")),
      h("button", { onclick: close }, "Cancel"),
      h("button.primary", { onclick: save }, "Save trim"),
    ),
  );
  player.range = span;
  player.screen?.pause();
  player.show(span);
  draw();
  let finishing = null;
  const finish = () => (span.start === clip.start && span.end === clip.end ? close() : (finishing ??= save().finally(() => (finishing = null))));
  const drops = () => session.cut.dropped.filter((drop) => drop.period === period && drop.start < clip.end && clip.start < drop.end).length;
  const dropsAtFirst = drops();
  return { element, close, finish, isDropped: () => drops() > dropsAtFirst };
}
