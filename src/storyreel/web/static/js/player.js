// Plays the reel straight from the source, by jumping from the end of each clip to the start of the next.

import { Screen } from "./screen.js";

// Browsers round times, so a seek to a frame's very start may show the frame before it.
const INTO_FRAME = 0.005;
const LAST_FRAME = 0.04;

export class Player {
  /** While set, playing stops at the end of this span instead of following the reel. */
  range = null;
  #clip = null;
  /** Until it is played or moved, it waits at the start of the reel, wherever that goes. */
  #isAtStart = false;
  #frame;

  constructor(session) {
    this.session = session;
    const { films } = session.recording;
    this.screen = films.length ? new Screen(session.id, films, session.signal, { eager: true }) : null;
    // Animation frames stop in a hidden tab, where the sound should still follow the reel.
    for (const name of ["play", "timeupdate", "ended"]) this.screen?.video.addEventListener(name, () => this.#follow());
    session.on("redrawn", () => this.#recut());
  }

  get playing() {
    return !!this.screen?.playing;
  }

  /** Go to the start of the reel. */
  rewind() {
    this.show(this.session.cut.clips[0] ?? this.session.recording.periods[0]);
    this.#isAtStart = true;
  }

  seek(at) {
    this.#isAtStart = false;
    this.session.at = at;
    this.#clip = this.session.clip;
    const place = this.session.locate({ ...at, time: at.time + INTO_FRAME });
    if (place) this.screen.seek(place.film, place.time);
    this.session.tell("move");
  }

  show(clip) {
    if (clip) this.seek({ period: clip.period, time: clip.start });
  }

  toggle() {
    if (this.playing) this.screen.pause();
    else this.screen?.play();
  }

  next() {
    this.show(this.#later());
  }

  previous() {
    const { period, time } = this.session.at;
    const { clips } = this.session.cut;
    this.show(clips.findLast((clip) => clip.period < period || (clip.period === period && clip.start < time - 1.5)) ?? clips[0]);
  }

  #later(time = this.session.at.time) {
    const { period } = this.session.at;
    return this.session.cut.clips.find((clip) => clip.period > period || (clip.period === period && clip.start > time + 0.06));
  }

  /** If the clip that was showing has left the reel, go on to the next. */
  #recut() {
    if (this.#isAtStart) this.rewind();
    else if (this.#clip && !this.session.clip && !this.range) this.show(this.#later() ?? this.session.cut.clips.at(-1));
    this.#clip = this.session.clip;
    this.session.tell("move");
  }

  #follow() {
    const { session, screen } = this;
    cancelAnimationFrame(this.#frame);
    if (!screen.playing && !screen.video.ended) return;
    this.#isAtStart = false;
    const place = session.locate(session.at);
    const time = screen.time - place.offset;
    const end = (this.range ?? this.#clip ?? place).end;
    if (time < end - LAST_FRAME && !screen.video.ended) {
      session.at = { period: session.at.period, time };
      this.#clip ??= session.clip;
      session.tell("move");
    } else {
      // A clip may begin just where the last one ends.
      const later = !this.range && this.#later(this.#clip ? this.#clip.start : session.at.time);
      if (!later) screen.pause();
      if (later || this.range) this.show(later || this.range);
      else this.rewind();
      if (later) screen.play();
    }
    if (screen.playing) this.#frame = requestAnimationFrame(() => this.#follow());
  }
}
