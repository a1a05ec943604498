// One open recording: a viewer's work on it, where they are looking, and the changes sent to the server.
// Events: "recording" (its events have changed), "cut" (a new cut), "redrawn" (every part now shows it),
// "taste" (`taste` has changed) and "move" (of the playhead).

import { follow, post, runningJobs } from "./api.js";
import { Stale } from "./errors.js";
import { complain, inBackground, toast, withProgress } from "./notices.js";
import { still, stillAddress } from "./stills.js";
import { stored } from "./stored.js";

const CHANGED_ELSEWHERE = "That was changed in another window. This one is now up to date: check it, and try again.";

export class Session extends EventTarget {
  /** The playhead, in event time. */
  at = { period: 1, time: 0 };
  /** Tells the listeners of a page that it has been left. */
  signal;
  #queue = Promise.resolve();
  /** Changes of taste that the server has not confirmed. Each gives the fields that it sets in a taste. */
  #wishes = [];
  #lastViewer;

  /** `onView()` is called with each new view, and returns whether it has made a new page for it. */
  constructor(id, onView) {
    super();
    Object.assign(this, { id, onView });
    this.#lastViewer = stored(`viewer ${id}`, sessionStorage);
    this.viewer = this.#lastViewer.get("");
  }

  on(name, listener) {
    this.addEventListener(name, listener, { signal: this.signal });
  }

  tell(name) {
    this.dispatchEvent(new Event(name));
  }

  /** The clip under the playhead. Where two touch, it is the one that begins there. */
  get clip() {
    const { period, time } = this.at;
    return this.cut.clips.findLast((clip) => clip.period === period && clip.start - 0.05 <= time && time <= clip.end);
  }

  /** The taste as it will be once every change has arrived. */
  get taste() {
    return this.#wishes.reduce((taste, { fields }) => ({ ...taste, ...fields(taste) }), this.cut.taste);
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

  /** Work that an earlier page began is shown, and can be cancelled, before this begins its own. */
  open() {
    return withProgress("Opening your recording", async (report) => {
      for (const job of await runningJobs("analysis", this.id)) await follow(job, report);
      await this.#look(report);
    });
  }

  /** Catch up with other windows. With `again`, the recording is analysed anew. */
  refresh(again = false) {
    return this.#enqueue((report) => this.#look(report, { again }));
  }

  /** `fields(taste)` gives what to set. While one length is on its way, later ones replace each other. */
  changeTaste(fields, isLength = false) {
    const waiting = this.#wishes.at(-1);
    if (isLength && waiting?.isLength && !waiting.isSent) waiting.fields = fields;
    else {
      const wish = { fields, isLength };
      this.#wishes.push(wish);
      this.change("taste", () => ((wish.isSent = true), wish.fields(this.cut.taste))).then(() => {
        this.#wishes.splice(this.#wishes.indexOf(wish), 1);
        this.tell("taste");
      });
    }
    this.tell("taste");
  }

  setOptions(options) {
    return this.change("options", () => ({ options }));
  }

  /** A change to a clip, which is made only if the clip is still as it was seen. */
  changeClip(action, { period, start, end }, more) {
    const isThere = () => this.cut.clips.some((clip) => clip.period === period && clip.start === start && clip.end === end);
    return this.change(action, (isStale) => (!isStale || isThere()) && { period, start, end, ...more });
  }

  /** A change to an event, which is made only if the recording is still analysed as it was. */
  changeEvent(action, { id, type }, more) {
    const isThere = () => this.recording.events.some((event) => event.id === id && event.type === type);
    return this.change(action, (isStale) => (!isStale || isThere()) && { event: id, ...more });
  }

  async drop(clip) {
    if (await this.changeClip("drop", clip)) this.offerUndo("Dropped. You will see less like it.");
  }

  toggleKeep(clip) {
    return clip.mark ? this.change("release", () => ({ mark: clip.mark })) : this.changeClip("keep", clip);
  }

  /** A message whose Undo takes back the latest step, whatever is done after it. */
  offerUndo(text) {
    const [step, viewer] = [this.undo.id, this.viewer];
    toast(text, { label: "Undo", run: () => this.change("undo", () => viewer === this.viewer && { step }) });
  }

  switchViewer(viewer) {
    return this.#enqueue((report) => this.#look(report, { viewer }));
  }

  /** Resolves to the export. It holds up no later change. */
  async export(suffix, report) {
    await this.#queue;
    try {
      return await post(`projects/${this.id}/export`, { viewer: this.viewer, revision: this.revision, suffix }, report);
    } catch (error) {
      if (!(error instanceof Stale)) throw error;
      await this.refresh();
      throw new Error(CHANGED_ELSEWHERE);
    }
  }

  /**
   * Resolves to whether the change was made. If another window has changed the work, this one catches up,
   * and `body(true)` says whether the change still applies by giving its fields or false. Null asks for nothing.
   */
  change(action, body = () => ({})) {
    const attempt = async (report, isStale) => {
      const [fields, { viewer, revision }] = [body(isStale), this];
      if (fields === null) return;
      if (!fields) throw new Error(CHANGED_ELSEWHERE);
      try {
        await this.#ask(action, { revision, ...fields }, report);
      } catch (error) {
        if (!(error instanceof Stale)) throw error;
        await this.#look(report);
        if (isStale || viewer !== this.viewer) throw new Error(CHANGED_ELSEWHERE);
        await attempt(report, true);
      }
    };
    return this.#enqueue((report) => attempt(report, false));
  }

  /** Requests go one after another. */
  #enqueue(task) {
    const failed = (error) => (complain(error), false);
    return (this.#queue = this.#queue.then(() => inBackground(task).then(() => true, failed)));
  }

  #look(report, fields) {
    return this.#ask("open", fields, report);
  }

  async #ask(action, fields, report) {
    const known = { viewer: this.viewer, recording: (!fields?.again && this.recording?.stamp) || "" };
    const view = await post(`projects/${this.id}/${action}`, { ...known, ...fields }, report);
    const isSame = !view.recording && ["viewer", "revision", "viewers"].every((key) => JSON.stringify(view[key]) === JSON.stringify(this[key]));
    Object.assign(this, view);
    this.#lastViewer.set(this.viewer);
    if ((isSame && action === "open") || this.onView()) return;
    if (view.recording) this.tell("recording");
    for (const name of ["taste", "cut", "redrawn"]) this.tell(name);
  }
}
