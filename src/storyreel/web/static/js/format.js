const two = (number) => String(number).padStart(2, "0");

/** 1:23, or 1:02:03. */
export function clock(seconds) {
  const whole = Math.round(Math.abs(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const sign = seconds < 0 && whole ? "-" : "";
  return sign + (hours ? `${hours}:${two(minutes)}` : minutes) + `:${two(whole % 60)}`;
}

/** As a match clock shows it: 75:00. */
export function matchClock(seconds) {
  const whole = Math.round(seconds);
  return whole < 0 ? clock(whole) : `${Math.floor(whole / 60)}:${two(whole % 60)}`;
}

/** The seconds in 83, 1:23 or -0:30; NaN for anything else. */
export function parseClock(text) {
  const [, sign, digits] = text.trim().match(/^(-?)(\d+(?::[0-5]?\d){0,2}(?:\.\d+)?)$/) ?? [];
  return digits ? (sign ? -1 : 1) * digits.split(":").reduce((sum, part) => 60 * sum + Number(part), 0) : NaN;
}

export function size(bytes) {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const className = (name) => capital(name.replaceAll("_", " "));

/** "Soccer match", "Meeting". */
export const domainName = ({ name, noun }) => className(name === noun ? name : `${name} ${noun}`);
export const domainChoices = (domains) => domains.map((domain) => [domain.name, { meeting: "Meeting or talk", video: "Trip or other video" }[domain.name] ?? domainName(domain)]);

/** A message as a sentence, unless it opens with a file's name. */
export const forPage = (message) => (/^\S*[./]/.test(message) ? message : capital(message));
