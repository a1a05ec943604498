import { clamp, percent } from "./dom.js";
import { clock, matchClock } from "./format.js";

/** Event time to a share of the line, and back. Periods lie end to end. */
export class Axis {
  constructor(periods) {
    this.seconds = 0;
    this.periods = periods.map((span) => {
      const from = this.seconds;
      this.seconds += span.end - span.start;
      return { ...span, from };
    });
  }

  share(period, time) {
    const span = this.periods.find((span) => span.period === period);
    return span && span.start <= time + 1 && time - 1 <= span.end ? (span.from + time - span.start) / this.seconds : null;
  }

  moment(share) {
    const along = clamp(share, 0, 0.9999) * this.seconds;
    const span = this.periods.findLast((span) => span.from <= along);
    return { period: span.period, time: span.start + along - span.from };
  }

  box({ period, start, end }) {
    return { left: percent(this.share(period, start)), width: percent((end - start) / this.seconds) };
  }

  label({ period, time }) {
    const span = this.periods.find((span) => span.period === period);
    return span.name ? matchClock(span.clock + time) : clock(time);
  }
}
