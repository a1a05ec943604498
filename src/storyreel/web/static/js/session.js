// One open recording: its latest cut, where the viewer is looking, and the changes sent to the server.
// Events: "cut" (a new cut), "redrawn" (every part now shows it), "taste" (the controls should show the
// cut's taste) and "move" (of the playhead).

import { post } from "./api.js";
import { complain, toast, withProgress } from "./notices.js";
import { still, stillAddress } from "./stills.js";

export class Session extends EventTarget {
  /** The playhead, in event time. */
  at = { period: 1, time: 0 };
  #queue = Promise.resolve();
  #unsent = null;

  constructor(id, { recording, cut, viewers }) {
    super();
    Object.assign(this, { id, recording, cut, viewers });
  }

  on(name, listener) {
    this.addEventListener(name, listener);
  }

  tell(name) {
    this.dispatchEvent(new Event(name));
  }

  /** The clip under the playhead. */
  get clip() {
    const { period, time } = this.at;
    return this.cut.clips.find((clip) => clip.period === period && clip.start - 0.05 <= time && time <= clip.end);
  }

  /** Which video shows an event time, and where. */
  locate({ period, time }) {
    const inPeriod = this.recording.placements.filter((place) => place.period === period);
    const place = inPeriod.findLast((place) => place.start <= time) ?? inPeriod[0];
    return place && { film: place.film, time: time + place.offset, offset: place.offset, end: place.end };
  }

  still(moment) {
    const place = this.locate(moment);
    const { films } = this.recording;
    return place && films[place.film].has_picture && still(stillAddress(this.id, films, place.film, place.time, 200));
  }

  /** While one change is on its way, later ones are merged, so dragging never builds a backlog. */
  changeTaste(fields) {
    const queued = this.#unsent;
    this.#unsent = { ...queued, ...fields };
    if (queued) return;
    this.#change("taste", () => {
      const body = this.#unsent;
      this.#unsent = null;
      return body;
    });
  }

  async mark(kind, { period, start, end }) {
    const done = await this.#change("mark", () => ({ kind, period, start, end }));
    if (done && kind === "drop") toast("Dropped. You will see less like it.", { label: "Undo", run: () => this.undo() });
  }

  toggleKeep(clip) {
    return this.mark(clip.kept ? "release" : "keep", clip);
  }

  trim({ period, start, end }, to) {
    return this.#change("trim", () => ({ period, start, end, to }));
  }

  undo = () => this.#change("undo");
  redo = () => this.#change("redo");
  forget = () => this.#change("forget");

  async switchViewer(name) {
    if (await this.#change("viewer", () => ({ name }))) this.viewers[this.cut.viewer] = this.cut.viewer_name;
    this.tell("taste");
  }

  /** Resolves to the name of the file. */
  async export(suffix) {
    await this.#queue;
    const body = { suffix, digest: this.cut.digest };
    const { name } = await withProgress("Making your file", (report) => post(`projects/${this.id}/export`, body, report));
    return name;
  }

  /** Changes go one after another. Resolves to whether this one was made. */
  #change(action, body = () => ({})) {
    const send = (report) => post(`projects/${this.id}/${action}`, body(), report);
    this.#queue = this.#queue.then(async () => {
      try {
        this.cut = await withProgress("Updating your reel", send);
      } catch (error) {
        complain(error);
        if (!this.#unsent) this.tell("taste");
        return false;
      }
      this.tell("cut");
      this.tell("redrawn");
      return true;
    });
    return this.#queue;
  }
}
