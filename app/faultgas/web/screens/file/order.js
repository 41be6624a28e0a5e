// Sorting and picking a file's rows. There can be 100,000, so each key is worked out once.

/** From the least pressing. A row that could not be read may hide anything. */
export const KINDS = ["skipped", "none", "watch", "unknown", "error", "investigate", "urgent"];
const collator = new Intl.Collator("en", { numeric: true });

/** @param {FileRow} row */
export const kindOf = (row) =>
  row.error ? (row.skipped ? "skipped" : "error") : (row.priority ?? "unknown");

/** Rows that tie keep the file's order, and those with no value come last.
 * @param {FileRow[]} rows @param {import("../../ui/table.js").Order} order */
export function sorted(rows, { sort, falling }) {
  const names =
    sort === "asset"
      ? [...new Set(rows.map(({ asset }) => asset ?? ""))].sort(collator.compare)
      : [];
  const places = new Map(names.map((name, place) => [name, place]));
  /** @param {FileRow} row @param {number} index */
  function keyOf(row, index) {
    // Severity has no upper end, and is squeezed into the gap between two kinds.
    if (sort === "priority") return KINDS.indexOf(kindOf(row)) + 1 - 1 / (1 + (row.severity ?? 0));
    if (sort === "asset") return Number(places.get(row.asset ?? ""));
    if (sort === "sampled_at") return Date.parse(`${row.sample?.sampled_at}`);
    if (sort === "row") return index;
    const value = row.sample?.[sort];
    return typeof value === "string" ? 0 : Number(value);
  }
  const keys = rows
    .map((row, index) => keyOf(row, index) * (falling ? -1 : 1))
    .map((key) => (Number.isNaN(key) ? Number.MAX_VALUE : key));
  return [...rows.keys()].sort((a, b) => keys[a] - keys[b]).map((index) => rows[index]);
}

/** The last dated row of each compartment of each transformer. @param {FileRow[]} rows */
export function latestOf(rows) {
  const dated = sorted(
    rows.filter(({ asset, sample }) => asset && sample?.sampled_at),
    { sort: "sampled_at", falling: false },
  );
  const latest = new Map(
    dated.map((row) => [
      JSON.stringify([row.asset, row.sample?.compartment, row.sample?.position]),
      row,
    ]),
  );
  const kept = new Set(latest.values());
  return rows.filter((row) => kept.has(row));
}
