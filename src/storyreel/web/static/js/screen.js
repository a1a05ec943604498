// Shows any time of any of a project's videos. What the browser cannot play shows as stills until its
// preview copy is ready.

import { post } from "./api.js";
import { clamp, fill, h } from "./dom.js";
import { Cancelled } from "./errors.js";
import { forPage } from "./format.js";
import { progressBar } from "./notices.js";
import { stillAddress } from "./stills.js";

export class Screen {
  film = null;
  #wanted = 0;
  #copies = new Map();

  /** With `eager`, a preview copy starts without being asked for. */
  constructor(id, films, signal, { eager }) {
    Object.assign(this, { id, films, eager });
    this.video = h("video", { playsinline: true, preload: "auto" });
    this.picture = h("img", { alt: "", hidden: true, onload: () => this.#showStill() });
    this.banner = h(".banner");
    this.element = h(".screen", this.video, this.picture, this.banner);
    this.video.addEventListener("error", () => this.#cannotPlay());
    this.video.addEventListener("loadedmetadata", () => {
      if (films[this.film].has_picture && !this.video.videoWidth) this.#cannotPlay();
    });
    signal.addEventListener("abort", () => this.#unload());
    this.signal = signal;
  }

  get playable() {
    const film = this.films[this.film];
    return !!film && (film.plays || film.has_proxy);
  }

  get time() {
    return this.playable && this.video.readyState ? this.video.currentTime : this.#wanted;
  }

  get playing() {
    return this.playable && !this.video.paused;
  }

  seek(film, time) {
    this.#wanted = clamp(time, 0, this.films[film].seconds);
    if (film !== this.film) {
      const playing = this.playing;
      this.film = film;
      this.#load();
      if (playing) this.play();
    } else if (this.playable) this.video.currentTime = this.#wanted;
    else this.#showStill();
  }

  play() {
    // It rejects when a pause or another seek comes first.
    if (this.playable) this.video.play().catch(() => {});
  }

  pause() {
    this.video.pause();
  }

  #load() {
    if (this.signal.aborted) return;
    const film = this.films[this.film];
    this.element.classList.toggle("sound-only", !film.has_picture);
    this.picture.hidden = this.playable || !film.has_picture;
    if (this.playable) {
      fill(this.banner);
      this.video.src = `api/projects/${this.id}/films/${this.film}/play?proxy=${film.has_proxy}`;
      this.video.currentTime = this.#wanted;
      return;
    }
    this.#unload();
    this.#showStill();
    if (this.#copies.has(film)) fill(this.banner, this.#copies.get(film));
    else if (this.eager) this.#copy(film);
    else this.#offer(film, "Your browser can show only stills of this video.");
  }

  #unload() {
    this.video.removeAttribute("src");
    this.video.load();
  }

  #cannotPlay() {
    const film = this.films[this.film];
    if (film.has_proxy) this.#copies.set(film, h("p", "Neither this video nor its preview copy can be played here. It may be damaged."));
    Object.assign(film, { plays: false, has_proxy: false });
    this.#load();
  }

  /** One at a time: when it has loaded, the latest time that was asked for follows. */
  #showStill() {
    if (this.picture.hidden || !this.picture.complete) return;
    const address = stillAddress(this.id, this.films, this.film, this.#wanted, 960);
    if (this.picture.getAttribute("src") !== address) this.picture.src = address;
  }

  #announce(film, content) {
    this.#copies.set(film, content);
    if (film === this.films[this.film]) fill(this.banner, content);
  }

  #offer(film, why) {
    this.#announce(film, h(".offer", h("p", why), h("button", { onclick: () => this.#copy(film) }, "Make a preview copy")));
  }

  async #copy(film) {
    const bar = progressBar();
    const report = (progress) => (bar.update(progress), bar.element.isConnected || this.#announce(film, bar.element));
    try {
      Object.assign(film, await post(`projects/${this.id}/films/${this.films.indexOf(film)}/proxy`, {}, report));
      if (film === this.films[this.film]) this.#load();
    } catch (error) {
      this.#offer(film, error instanceof Cancelled ? "Showing stills only." : forPage(error.message));
    }
  }
}
