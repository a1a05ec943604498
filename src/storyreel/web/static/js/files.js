// Choosing one of the folder's files for an option, or adding one from this computer.

import { send, upload } from "./api.js";
import { fill, h } from "./dom.js";
import { complain, withProgress } from "./notices.js";

const ADD = "/add";
/** Which of the folder's files may suit each option. Any other option names a folder, which is typed. */
const SUITS = {
  logo: /\.(png|jpe?g|webp)$/i,
  music: /\.(mp3|m4a|wav|flac|ogg|opus|aac)$/i,
  brand: /\.toml$/i,
  domain: /\.(toml|owl)$/i,
  mapping: /\.toml$/i,
  model: /\.json(\.gz)?$/i,
  spotter: /\.json(\.gz)?$/i,
  transcript: /\.(vtt|srt|sbv|txt|json|docx|csv)$/i,
  lineup: /\.(csv|json|xml)$/i,
  results: /\.csv$/i,
  squads: /\.csv$/i,
};

export const isChosenFromFiles = (name) => name in SUITS;

/** Returns a drop-down, and `show(value)`. `names` are built-in choices, and `onChange(value)` is optional. */
export function filePicker({ name, label, names }, onChange = () => {}) {
  const picker = h("input", { type: "file", onchange: add, oncancel: () => show(chosen) });
  const element = h("select", { "aria-label": label, onchange: () => (element.value === ADD ? picker.click() : choose(element.value)) });
  let [files, chosen] = [[], ""];

  function show(value) {
    chosen = value ?? "";
    const option = (each) => h("option", { value: each }, each || (names.length ? "Work it out" : "None"));
    fill(element, [...new Set(["", ...names, ...files, chosen])].map(option), h("option", { value: ADD }, "Add a file…"));
    element.value = chosen;
  }

  const choose = (value) => (show(value), onChange(value));

  async function add() {
    try {
      const added = await withProgress("Copying into your folder", (report) => upload(picker.files[0], report));
      files.push(added.name);
      choose(added.name);
    } catch (error) {
      complain(error);
      show(chosen);
    }
    picker.value = "";
  }

  folderFiles().then((all) => ((files = all.filter((file) => SUITS[name].test(file))), show(chosen)));
  return { element, show };
}

let listing;

/** The pickers that are made together share one request. */
function folderFiles() {
  listing ??= send("library").then(({ files }) => files.map((file) => file.name), () => []).finally(() => (listing = null));
  return listing;
}
