// The two teams and their players, as they are typed on the tagging page.

import { field, fill, h } from "./dom.js";
import { formDialog } from "./notices.js";

/** `onPick({team, player})` is called for a team or a player. Returns the element, `team(side)` and `wearing(number)`. */
export function squadPicker(session, onPick) {
  const { teams } = session.recording.choices;
  const others = ["Home", "Away"].filter((name) => !teams.includes(name));
  const untyped = [...teams, ...others].slice(0, 2).map((team) => ({ team, lines: "" }));
  const squads = () => (session.squads.length ? session.squads : untyped);
  const element = h("section.squads", { "aria-label": "Players" });

  /** Those who were typed, as in "9 Ada Lane", and any others that the events name. */
  function players({ team, lines }) {
    const listed = lines.split("\n").map((line) => line.trim().match(/^(?:#?(\d+)[\s.,:-]*)?(.*)$/)).filter(([line]) => line);
    const known = new Map(listed.map(([, number, name]) => [name || `No. ${number}`, number]));
    for (const event of session.recording.events) if (event.team === team && event.player && !known.has(event.player)) known.set(event.player);
    return [...known].map(([player, number]) => ({ team, player, number }));
  }

  function edit() {
    const controls = squads().map(({ team, lines }) => [h("input", { value: team, required: true, maxlength: 60 }), h("textarea", { rows: 5, placeholder: "9 Ada Lane" }, lines)]);
    const rows = controls.map(([team, lines], side) => [field(side ? "The other team" : "Your team", team), field(side ? "Their players" : "Your players", lines, "One on each line, with a number if you like.")]);
    formDialog("Teams and players", rows, "Save", () =>
      session.change("squads", () => ({ squads: controls.map(([team, lines], side) => ({ was: squads()[side].team, team: team.value, lines: lines.value })) })),
    );
  }

  function draw() {
    const chip = ({ team, player, number }) => h("button.chip", { onclick: () => onPick({ team, player }), "data-key": `${team} ${player}` }, number && h("kbd", number), player);
    const side = (squad) => h(".chips", h("button.chip.team", { onclick: () => onPick({ team: squad.team, player: "" }), "data-key": squad.team }, squad.team), players(squad).map(chip));
    fill(element, h("header", h("h3", "Then, who did it"), h("button.link", { onclick: edit, "data-key": "squads" }, "Teams and players…")), squads().map(side));
  }

  session.on("redrawn", draw);
  draw();
  const wearing = (number, team) => squads().flatMap(players).find((each) => each.team === team && each.number === number)?.player ?? `No. ${number}`;
  return { element, team: (side) => squads()[side].team, wearing };
}
