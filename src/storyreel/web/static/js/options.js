// The options of a run, as the server lists them. Those of a reel's finish have a panel of their own.

import { field, h, select } from "./dom.js";
import { filePicker, isChosenFromFiles } from "./files.js";
import { FINISHING } from "./finish.js";
import { formDialog } from "./notices.js";

const READERS = { number: Number, list: (text) => text.split(",").map((item) => item.trim()).filter(Boolean) };
const FIRST = ["audio_track", "only", "model", "speech_model", "transcript", "style", "plotline", "lineup"];

export function optionsDialog(session) {
  const place = ({ name }) => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
  const options = session.recording.options.filter(({ name }) => !FINISHING.includes(name)).sort((one, other) => place(one) - place(other));
  const before = options.map(({ name }) => asText(session.options[name]));
  const controls = options.map((option, index) => control(option, before[index], session.recording));
  // Only what was changed is sent, so that another window's choices stand.
  const changed = ({ name, kind }, index) => {
    const text = controls[index].value.trim();
    return text === before[index] ? [] : [[name, text ? (READERS[kind] ?? String)(text) : null]];
  };
  const rows = options.map(({ label, help }, index) => field(label, controls[index], help));
  const suggestions = options.map(({ name, names }) => h("datalist", { id: `${name}-names` }, names.map((value) => h("option", { value }))));
  const usual = options.filter(({ name }) => FIRST.includes(name)).length;
  const rare = h("details", { open: before.slice(usual).some(Boolean) }, h("summary", "More options"), h(".fields", rows.slice(usual)));
  formDialog("Options", [rows.slice(0, usual), rare, suggestions], "Apply", () => session.setOptions(Object.fromEntries(options.flatMap(changed))));
}

const asText = (value) => [value ?? []].flat().join(", ");

function control(option, value, { films }) {
  const { name, kind, metavar, names } = option;
  if (name === "audio_track") {
    const tracks = Array.from({ length: films[0]?.tracks ?? 0 }, (_, index) => [`${index + 1}`, `Track ${index + 1}`]);
    return select({}, [["", "The default one"], ...tracks], value);
  }
  if (isChosenFromFiles(name)) {
    const picker = filePicker(option);
    picker.show(value);
    return picker.element;
  }
  const placeholder = kind === "file" && !names.length ? "a name in your folder" : metavar.toLowerCase() + (kind === "list" ? ", …" : "");
  return h("input", { type: kind === "number" ? "number" : "text", value, placeholder, list: names.length > 0 && `${name}-names` });
}
