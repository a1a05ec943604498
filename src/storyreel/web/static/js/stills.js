// Stills are fetched two at a time, so that they never hold up a change to the reel.

import { h } from "./dom.js";

const AT_ONCE = 2;
const fetched = new Set();
let [waiting, loading] = [[], 0];

export function stillAddress(id, films, film, time, width) {
  const query = new URLSearchParams({ time: time.toFixed(2), width, stamp: films[film].stamp });
  return `api/projects/${id}/films/${film}/still?${query}`;
}

export function still(address) {
  const image = h("img", { alt: "", draggable: "false", decoding: "sync" });
  if (fetched.has(address)) image.src = address;
  else {
    waiting.push([image, address]);
    setTimeout(fetchMore);
  }
  return image;
}

function fetchMore() {
  waiting = waiting.filter(([image]) => image.isConnected);
  while (loading < AT_ONCE && waiting.length) {
    const [image, address] = waiting.shift();
    loading += 1;
    image.src = address;
    image
      .decode()
      .then(
        () => fetched.add(address),
        () => image.removeAttribute("src"),
      )
      .finally(() => {
        loading -= 1;
        fetchMore();
      });
  }
}
