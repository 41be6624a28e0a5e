// What the page must know before it draws: the service's words, and who is asking.

import { json } from "./api.js";
import { capital } from "./format.js";

const ROLES = ["reader", "gateway", "engineer", "admin"];

export const words = /** @type {Vocabulary} */ ({});
export const me = /** @type {Caller} */ ({});

export async function startSession() {
  const [vocabulary, caller] = await Promise.all([json("v1/vocabulary"), json("v1/me")]);
  Object.assign(words, vocabulary);
  Object.assign(me, caller);
  return true;
}

/** The service decides; this only spares people the controls that it would refuse.
 * @param {Caller["role"]} role */
export const may = (role) => ROLES.indexOf(me.role) >= ROLES.indexOf(role);

/** A code's name, or the code made readable if the table lacks it.
 * @param {Record<string, string>} names @param {string | null | undefined} code */
export const named = (names, code) =>
  code == null ? "" : (names[code] ?? capital(code.replaceAll("_", " ")));

/** An error, with the gases' names in the place of their keys. What it quotes stays as it is.
 * @param {string} error */
export const inWords = (error) =>
  capital(
    error.replace(/'[^']*'|\w+/g, (word) =>
      Object.hasOwn(words.quantities ?? {}, word)
        ? words.quantities[word].name.toLowerCase()
        : word,
    ),
  );

/** "Bushing H1". @param {{ compartment?: string | null, position?: string | null }} place */
export const placeName = ({ compartment, position }) =>
  [named(words.compartments, compartment ?? "main_tank"), position].filter(Boolean).join(" ");

/** The name of a place, unless it is the usual one. @type {typeof placeName} */
export const unusualPlace = (place) =>
  (place.compartment ?? "main_tank") === "main_tank" && !place.position ? "" : placeName(place);
