// The columns that the lists of transformers share.

import { day, fromNow, joined } from "../core/format.js";
import { html } from "../core/html.js";
import { assetLink } from "../core/route.js";
import { unusualPlace } from "../core/session.js";
import { badge, concern, described, qualityTag, tag } from "../ui/badge.js";
import { twoLines } from "../ui/table.js";

/** @param {Asset} asset */
export const assetTags = ({ demo, in_service }) => [
  demo && tag("made up"),
  !in_service && tag("out of service"),
];

/** @param {string | null | undefined} time */
export const dated = (time) => time && twoLines(day(time), fromNow(time));

/** @param {{ resample_by: string | null, overdue: boolean } | null | undefined} condition */
export function nextSample(condition) {
  if (!condition?.resample_by) return null;
  const { resample_by, overdue } = condition;
  return twoLines(day(resample_by), overdue ? tag("overdue", "error") : fromNow(resample_by));
}

/** The compartments that have a sample due, soonest first. @param {Asset} asset */
export const soonestDue = ({ compartments, in_service }) =>
  compartments
    .filter(({ resample_by }) => in_service && resample_by)
    .sort((a, b) => `${a.resample_by}`.localeCompare(`${b.resample_by}`));

/** A verdict can be older than the last sample, so it carries its own date. @param {Condition} condition */
function finding(condition) {
  const { as_of, last_sampled_at } = condition;
  const older = day(as_of) !== day(last_sampled_at) && `from the sample of ${day(as_of)}`;
  return twoLines(
    html`<div class="row">${joined(unusualPlace(condition), described(condition), older)}${qualityTag(condition)}</div>`,
    concern(condition),
  );
}

/** @type {Record<string, import("../ui/table.js").TableColumn<Asset>>} */
export const ASSET_COLUMNS = {
  priority: {
    title: "Priority",
    sort: "priority",
    look: "tight mark",
    cell: ({ condition }) => badge(condition),
  },
  id: {
    title: "Transformer",
    sort: "id",
    look: "lead",
    cell: (asset) =>
      twoLines(
        html`<div class="row"><a href=${assetLink(asset.id)}>${asset.id}</a>${assetTags(asset)}</div>`,
        asset.name,
      ),
  },
  location: {
    title: "Location",
    sort: "location",
    look: "labelled",
    cell: ({ location }) => location,
  },
  finding: {
    title: "Condition",
    look: "long",
    cell: ({ condition }) => (condition ? finding(condition) : "No samples yet"),
  },
  since: {
    title: "Since",
    sort: "since",
    falling: true,
    look: "tight labelled",
    cell: ({ condition }) => dated(condition?.since),
  },
  last: {
    title: "Last sample",
    sort: "last_sampled_at",
    falling: true,
    look: "tight labelled",
    cell: ({ condition }) => dated(condition?.last_sampled_at),
  },
  next: {
    title: "Next sample",
    sort: "resample_by",
    look: "tight labelled",
    cell: (asset) => nextSample(soonestDue(asset)[0]),
  },
};
