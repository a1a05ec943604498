// How long the reel is, and what one more minute would add.

import { fill, h, percent, setStyle } from "./dom.js";
import { clock } from "./format.js";
import { icon } from "./icons.js";

/** From, and the step from there on: fine for short reels, coarse for long ones. */
const STEPS = [[10, 5], [60, 10], [180, 15], [300, 30], [600, 60], [1200, 300]];
const LONGEST = 3600;

export function lengthControl(session) {
  const whole = Math.ceil(session.recording.periods.reduce((sum, { start, end }) => sum + end - start, 0));
  const [figure, outlook] = [h("output.figure"), h(".outlook")];
  const slider = h("input", { type: "range", min: 0, "aria-label": "Length of the reel", oninput: () => ask(stops[slider.value]) });
  let stops;

  function show() {
    const { length } = session.taste;
    if (!stops?.includes(length)) stops = stopsUpTo(Math.min(whole, LONGEST), length);
    Object.assign(slider, { max: stops.length - 1, value: stops.indexOf(length), ariaValueText: clock(length) });
    setStyle(slider, { "--filled": percent(slider.value / slider.max) });
    figure.textContent = clock(length);
  }

  const ask = (length) => session.changeTaste(() => ({ length }), true);

  function drawOutlook() {
    const { one_more_minute: more, taste } = session.cut;
    const onclick = () => ask(Math.min(session.taste.length + 60, whole));
    fill(
      outlook,
      more && taste.length < whole && [
        h("p", { title: more }, h("span.quiet", "One more minute adds: "), more),
        h("button.link", { onclick, "data-key": "more" }, icon("plus"), "Add a minute"),
      ],
    );
  }

  session.on("cut", drawOutlook);
  session.on("taste", show);
  show();
  drawOutlook();
  return h("section.length", h("header", h("h3", "Length"), figure), slider, outlook);
}

function stopsUpTo(longest, current) {
  const stops = new Set([current, longest]);
  for (let stop = STEPS[0][0]; stop < longest; stop += STEPS.findLast(([from]) => from <= stop)[1]) stops.add(stop);
  return [...stops].sort((a, b) => a - b);
}
