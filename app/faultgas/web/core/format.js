// Numbers and dates as the page writes them. Times are in UTC, as the service keeps them: a
// laboratory's date is a midnight, which a local clock would turn into the day before.

export const DAY_MS = 86_400_000;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const NARROW_SPACE = "\u202f";

/** @typedef {string | number | Date | null | undefined} Time */

/** Thousands are parted by a space, which no country reads as a decimal mark.
 * @param {number | string | null | undefined} value A non-detect is text. */
export function amount(value) {
  if (typeof value !== "number") return value ?? "";
  const size = Math.abs(value);
  const rounded =
    size < 1 ? Number(value.toPrecision(2)) : Number(value.toFixed(size < 100 ? 2 : 1));
  return size < 10_000 ? `${rounded}` : rounded.toLocaleString("en").replaceAll(",", NARROW_SPACE);
}

/** @param {number} number @param {string} noun */
export const count = (number, noun, plural = `${noun}s`) =>
  `${amount(number)} ${number === 1 ? noun : plural}`;

/** Never 0 % or 100 % for something that is neither. @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1\u00a0%";
  return share < 1 && share >= 0.995 ? ">99\u00a0%" : `${Math.round(share * 100)}\u00a0%`;
}

/** @param {Time} time */
export function day(time) {
  if (time == null) return "";
  const date = new Date(time);
  return [date.getUTCDate(), MONTHS[date.getUTCMonth()], date.getUTCFullYear()].join("\u00a0");
}

/** @param {Time} time */
export const clock = (time) => (time == null ? "" : new Date(time).toISOString().slice(11, 16));

/** The day, with the time unless that is midnight. @param {Time} time */
export const moment = (time) =>
  ["", "00:00"].includes(clock(time)) ? day(time) : `${day(time)}, ${clock(time)}\u00a0UTC`;

/** A day as a date field holds it. */
export const isoDay = (daysLater = 0, from = Date.now()) =>
  new Date(from + daysLater * DAY_MS).toISOString().slice(0, 10);

const relative = new Intl.RelativeTimeFormat("en", { numeric: "always" });

/** "3 days ago", "in 2 months". @param {Time} time */
export function fromNow(time) {
  if (time == null) return "";
  const days = Math.floor(new Date(time).getTime() / DAY_MS) - Math.floor(Date.now() / DAY_MS);
  if (days === 0) return "today";
  if (Math.abs(days) < 60) return relative.format(days, "day");
  if (Math.abs(days) < 730) return relative.format(Math.round(days / 30.44), "month");
  return relative.format(Math.round(days / 365.25), "year");
}

/** One of the service's sentences, with its dates as the page writes them and each unit beside its number.
 * @param {string} [text] */
export const prose = (text = "") =>
  text.replace(/\b\d{4}-\d\d-\d\d\b(?!T)/g, day).replace(/(\d) (?=°C|pp[mb]\b)/g, "$1\u00a0");

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {unknown[]} parts */
export const joined = (...parts) => parts.filter(Boolean).join(" · ");
