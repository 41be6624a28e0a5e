// Numbers as people type them. What could mean two things is asked about, and never guessed.

/** 1,250 or 1.250: a thousand times apart, depending on the country. */
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;
const DECIMAL = /^(\d+[.,]?\d*|[.,]\d+)$/;
/** The second group is the mark between thousands, and the decimal mark must be another. */
const GROUPED = /^([1-9]\d{0,2}([ \u00a0\u202f',.])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;
const NON_DETECT = /^(n\.?d\.?|bdl)$/i;

/** What is wrong with a field, and the texts that would put it right. */
export class FieldProblem extends Error {
  /** @param {string} message @param {string[]} [choices] */
  constructor(message, choices = []) {
    super(message);
    this.choices = choices;
  }
}

/** A value as a field shows it, so that it reads back as itself. @param {unknown} value */
export function asTyped(value) {
  const text = `${value ?? ""}`;
  return AMBIGUOUS.test(text.replace(/^<\s*/, "")) ? `${text}0` : text;
}

/** @param {string} text @param {number} most */
export function readNumber(text, most = Number.POSITIVE_INFINITY, prefix = "") {
  if (AMBIGUOUS.test(text)) {
    const readings = [text.replace(/[.,]/, ""), text.replace(",", ".")];
    const choices = readings.map((reading) => prefix + asTyped(Number(reading)));
    throw new FieldProblem("Which do you mean?", choices);
  }
  if (/^[-−]/.test(text)) throw new FieldProblem("This cannot be negative.");
  const [, whole, , fraction = "0"] = GROUPED.exec(text) ?? [];
  if (!whole && !DECIMAL.test(text)) throw new FieldProblem("Type a number.");
  const number = Number(whole ? `${whole.replace(/\D/g, "")}.${fraction}` : text.replace(",", "."));
  if (number > most) throw new FieldProblem(`This cannot be over ${most}.`);
  return number;
}

/** A number, or the text of a non-detect. @param {string} text @param {number} most */
export function readConcentration(text, most) {
  if (NON_DETECT.test(text)) return "ND";
  const limit = /^(?:<=?|≤)\s*(.+)/.exec(text)?.[1];
  return limit ? `<${readNumber(limit, most, "<")}` : readNumber(text, most);
}
