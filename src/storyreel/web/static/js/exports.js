import { h } from "./dom.js";
import { complain, dialog, toast } from "./notices.js";

// Suffix, name, and whether it needs a video.
const FORMATS = {
  "To watch or read": [
    [".mp4", "Video, for any phone or computer", true],
    [".zip", "Each clip as its own video", true],
    [".m4a", "Sound only", true],
    [".html", "A page with the clips and their reasons"],
    [".md", "A written summary"],
  ],
  "For an editing program": [
    [".fcpxml", "Final Cut Pro", true],
    [".xml", "Premiere Pro", true],
    [".otio", "OpenTimelineIO", true],
    [".edl", "CMX 3600 edit list", true],
  ],
  "As data": [
    [".csv", "A table of start and end times"],
    [".json", "The full plan"],
  ],
};

export function exportDialog(session) {
  const hasVideo = session.recording.films.length > 0;

  async function save(suffix) {
    box.close();
    try {
      const name = await session.export(suffix);
      h("a", { href: `api/exports/${encodeURIComponent(name)}`, download: name }).click();
      toast(`Downloaded ${name}. A copy is in your folder, under exports.`);
    } catch (error) {
      complain(error);
    }
  }

  const format = ([suffix, name]) =>
    h("button.format", { onclick: () => save(suffix), autofocus: suffix === ".mp4" }, h("span.suffix", suffix.slice(1)), name);
  const sections = Object.entries(FORMATS).map(([title, formats]) => {
    const possible = formats.filter(([, , needsVideo]) => hasVideo || !needsVideo);
    return possible.length > 0 && h("section", h("h3", title), h(".formats", possible.map(format)));
  });
  const box = dialog("Export your reel", [sections, h("p.quiet", `Your taste is saved in ${session.cut.profile_file}`)]);
}
