import htm from "htm";
import { h } from "preact";

/** Markup in a tagged template. What is put into it is text or a property, and never markup. */
export const html = htm.bind(h);
