// The frame of a narrower reel. It follows the export's own path, and can be dragged for a clip.

import { post } from "./api.js";
import { clamp, h, percent, setStyle } from "./dom.js";

const KEY_STEP = 0.02;
const SAME_SHAPE = 0.97;

/** Returns the element, and `follow(shape)`, which places it on a picture of that width over height. */
export function cropFrame(session, player) {
  const paths = new Map();
  let [shape, width, centre, held, isFetching] = [1, 1, 0.5, null, false];

  /** One at a time, so that skipping through the clips builds no backlog. */
  function pathOf({ film, video_start: start, video_end: end }, aspect) {
    const key = String([film, start, end, aspect]);
    if (!paths.has(key) && !isFetching) {
      isFetching = true;
      post(`projects/${session.id}/films/${film}/crop`, { start, end, aspect })
        .catch(() => ({ path: [] }))
        .then(({ path }) => (paths.set(key, path), (isFetching = false), session.signal.aborted || follow(shape)));
    }
    return paths.get(key) ?? [];
  }

  function follow(pictureShape) {
    shape = pictureShape;
    const [{ clip, at }, aspect] = [session, session.cut.finish?.aspect];
    const isNarrower = aspect / shape < SAME_SHAPE && !!aspect;
    const wanted = isNarrower && clip ? (held?.centre ?? clip.crop ?? centreAt(pathOf(clip, aspect), clip.video_start + at.time - clip.start)) : 0.5;
    width = isNarrower && wanted !== null ? aspect / shape : 1;
    centre = clamp(wanted ?? 0.5, width / 2, 1 - width / 2);
    setStyle(element, { left: percent(centre - width / 2), width: percent(width) });
    const canMove = isNarrower && !!clip;
    element.classList.toggle("movable", canMove);
    element.classList.toggle("upright", width * shape < 0.6);
    Object.assign(element, { tabIndex: canMove ? 0 : -1, role: canMove ? "slider" : null, ariaValueNow: canMove ? Math.round(100 * centre) : null });
  }

  function move(to) {
    held = { clip: held?.clip ?? session.clip, centre: Math.round(1000 * clamp(to, 0, 1)) / 1000 };
    follow(shape);
  }

  async function save() {
    const saving = held;
    if (!saving) return;
    await session.changeClip("crop", saving.clip, { centre: saving.centre });
    if (held === saving) held = null;
    follow(shape);
  }

  function onpointerdown(down) {
    const [from, pixels] = [centre, element.parentElement.clientWidth];
    player.screen.pause();
    element.setPointerCapture(down.pointerId);
    element.onpointermove = ({ clientX }) => (held || Math.abs(clientX - down.clientX) > 3) && move(from + (clientX - down.clientX) / pixels);
    element.onlostpointercapture = () => ((element.onpointermove = null), save());
  }

  function onkeydown(event) {
    const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[event.key];
    if (!step || !session.clip) return;
    event.preventDefault();
    move(centre + step);
  }

  const element = h(".frame", { "aria-label": "Crop of this clip", onpointerdown, onkeydown, onkeyup: ({ key }) => key.startsWith("Arrow") && save() });
  return { element, follow };
}

/** A path moves evenly between its `[time, centre]` pairs. A centre of null shows the whole picture. */
function centreAt(path, time) {
  const next = path.findIndex(([at]) => at > time);
  if (next <= 0) return path.length ? path.at(next)[1] : 0.5;
  const [[since, from], [until, to]] = path.slice(next - 1, next + 1);
  return from === null || to === null ? from : from + ((to - from) * (time - since)) / (until - since);
}
