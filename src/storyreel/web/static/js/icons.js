import { h, svg } from "./dom.js";

const PATHS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  previous: "M6 6v12M18 6v12l-9-6z",
  next: "M18 6v12M6 6v12l9-6z",
  keep: "M12 20l-7-7a4.6 4.6 0 0 1 7-6a4.6 4.6 0 0 1 7 6z",
  close: "M6 6l12 12M18 6L6 18",
  trim: "M8 5H5v14h3M16 5h3v14h-3M9 12h6",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-3",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 10h3",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 10l5-5 5 5M5 20h14",
  plus: "M12 5v14M5 12h14",
  check: "M5 12l5 5 9-10",
  video: "M3 6h13v12H3zM16 10l5-3v10l-5-3",
  feed: "M6 3h12v18H6zM9 8h6M9 12h6M9 16h3",
  flag: "M6 21V4M6 4h12l-3 4 3 4H6",
  keys: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14h8",
  sound: "M4 10v4h3l5 4V6l-5 4zM16 9a4 4 0 0 1 0 6",
  muted: "M4 10v4h3l5 4V6l-5 4zM16 10l4 4M20 10l-4 4",
  minus: "M5 12h14",
  edit: "M4 20l1-4L16 5l3 3L8 19z",
  tag: "M4 4h8l8 8-8 8-8-8zM8.5 8.5h.1",
  folder: "M3 6h6l2 2h10v11H3z",
  expand: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
};

export function icon(name) {
  const attributes = { class: `icon icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}

export function iconButton(name, label, onclick, more) {
  return h("button.round", { type: "button", title: label, "aria-label": label, onclick, ...more }, icon(name));
}

export function brand() {
  const picture = h("img", { src: "icon.svg", alt: "", width: 28, height: 28 });
  return h("a.brand", { href: "#", "aria-label": "storyreel: all recordings" }, picture, h("span", "storyreel"));
}
