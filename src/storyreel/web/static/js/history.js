// Undo and redo, which take back any kind of change.

import { capital } from "./format.js";
import { iconButton } from "./icons.js";
import { toast } from "./notices.js";

const DONE = { undo: "Undone", redo: "Redone" };

/** What was taken back may be out of sight, so it is named. */
async function travel(session, action) {
  let step;
  const made = await session.change(action, (isStale) => ((step = session[action]), !isStale && {}));
  if (made && step) toast(`${DONE[action]}: ${step.label}`);
}

export const historyKeys = (session) => [
  ["Ctrl+Z", "Undo", () => travel(session, "undo")],
  ["Ctrl+Shift+Z", "Redo", () => travel(session, "redo")],
];

export function historyButtons(session) {
  return Object.keys(DONE).map((action) => {
    const button = iconButton(action, capital(action), () => travel(session, action));
    const draw = () => Object.assign(button, { disabled: !session[action], title: `${capital(action)} ${session[action]?.label ?? ""}` });
    session.on("cut", draw);
    draw();
    return button;
  });
}
