// Bringing files, folders and pasted text into the app's folder.

import { upload } from "./api.js";
import { h } from "./dom.js";
import { Cancelled } from "./errors.js";
import { complain, formDialog, withProgress } from "./notices.js";
import { stored } from "./stored.js";

/** Resolves to `{file, place}` for each dropped file, and for each file in a dropped folder. */
export async function droppedFiles({ items }) {
  const entries = [...items].filter(({ kind }) => kind === "file").map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  return (await Promise.all(entries.map((entry) => filesIn(entry, entry.isDirectory ? entry.name : "")))).flat();
}

async function filesIn(entry, place) {
  if (entry instanceof File) return [{ file: entry, place }];
  if (entry.isFile) return [{ file: await new Promise((...ends) => entry.file(...ends)), place }];
  const [reader, found] = [entry.createReader(), []];
  // A folder is read in batches, until one is empty.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const each of batch) found.push(...(await filesIn(each, place)));
  }
  return found;
}

export const pickedFiles = ({ files }) => [...files].map((file) => ({ file, place: file.webkitRelativePath.split("/")[0] }));

// A browser hands files over in no particular order.
const byName = (one, other) => one.file.name.localeCompare(other.file.name, [], { numeric: true });

/** Copy each file, and call `onAdded({name, kind})`. One that is refused does not stop the rest. */
export async function addFiles(files, onAdded) {
  const refusals = [];
  await withProgress("Copying into your folder", async (report) => {
    for (const { file, place } of files.filter(({ file }) => !file.name.startsWith(".")).sort(byName)) {
      try {
        onAdded(await upload(file, report, place), place);
      } catch (error) {
        if (error instanceof Cancelled) return;
        refusals.push(error.message);
      }
    }
  });
  const more = refusals.length > 3 ? [`${refusals.length - 3} more files were left out`] : [];
  if (refusals.length) complain(new Error([...refusals.slice(0, 3), ...more].join(". ")));
}

/** A box for commentary or notes, which `add(files)` saves as a text file. */
export function pasteDialog(add, pasted) {
  const unsent = stored("pasted", sessionStorage);
  const placeholder = "12' Goal! Riverside 1, Hilltop 0. Ada Lane (Riverside) scores.\n31:05 great save by Kim";
  const text = h("textarea", { rows: 12, required: true, placeholder, "aria-label": "Commentary or notes", oninput: () => unsent.set(text.value) }, pasted ?? unsent.get(""));
  const help = h("p.quiet", "A live commentary copied from a site, your own notes with times, rows of a spreadsheet, or a transcript.");
  formDialog("Paste what happened", [help, text], "Use this", () => (unsent.clear(), void add([{ file: new File([text.value], "pasted.txt"), place: "" }])));
}
