// Forms whose fields are described as data, and whose problems are shown by the field.

import { useEffect, useId, useRef, useState } from "preact/hooks";
import { useAction } from "../core/data.js";
import { html } from "../core/html.js";
import { asTyped, FieldProblem } from "../core/numbers.js";
import { inWords } from "../core/session.js";
import { Notice } from "./notice.js";

/**
 * @typedef {object} FieldSpec
 * @property {Children} label
 * @property {string} [hint]
 * @property {string} [unit]
 * @property {string} [type] An input's type, or "lines" for a text area.
 * @property {Record<string, string>} [choices] Makes it a list to pick from: value and label.
 * @property {boolean} [required]
 * @property {boolean} [wide] Takes a whole row.
 * @property {(text: string) => unknown} [read] Makes the value, or throws a FieldProblem.
 */
/** @typedef {Record<string, string>} Texts */
/** @typedef {ReturnType<typeof useForm>} FormState */

/** @param {Record<string, FieldSpec>} specs @param {Texts} texts */
export function readFields(specs, texts) {
  /** @type {[Values, Record<string, FieldProblem>]} */
  const [values, problems] = [{}, {}];
  for (const [name, { read, required }] of Object.entries(specs)) {
    const text = (texts[name] ?? "").trim();
    try {
      if (!text && required) throw new FieldProblem("This is needed.");
      values[name] = text ? (read ? read(text) : text) : null;
    } catch (problem) {
      if (!(problem instanceof FieldProblem)) throw problem;
      problems[name] = problem;
    }
  }
  return { values, problems };
}

/** @param {Record<string, FieldSpec>} specs @param {Values} values */
export const asTexts = (specs, values) =>
  Object.fromEntries(
    Object.entries(specs).map(([name, { read }]) => [
      name,
      read ? asTyped(values[name]) : `${values[name] ?? ""}`,
    ]),
  );

/**
 * The service's errors, each by its field and without the API's name for that field.
 * @param {Record<string, FieldSpec>} specs
 * @param {import("../core/api.js").ApiError | null | undefined} error
 */
function placeErrors(specs, error) {
  /** @type {[Record<string, FieldProblem>, string[]]} */
  const [placed, rest] = [{}, []];
  for (const { pointer, detail } of error
    ? (error.problem.errors ?? [{ pointer: "", detail: error.message }])
    : []) {
    const name = pointer.slice(1);
    const cause = inWords(detail.replace(/^[\w.]+: /, ""));
    if (!(name in specs)) rest.push(cause);
    else if (detail.startsWith(`${name} `))
      placed[name] = new FieldProblem(`This${detail.slice(name.length)}`);
    else placed[name] = new FieldProblem(cause);
  }
  return { placed, rest };
}

/** @param {Record<string, FieldSpec>} specs @param {Values} [initial] */
export function useForm(specs, initial = {}) {
  const [first] = useState(() => asTexts(specs, initial));
  const [texts, setTexts] = useState(first);
  const [sent, setSent] = useState(/** @type {Texts | null} */ (null));
  const { run, busy, error } = useAction();
  const { values, problems } = readFields(specs, texts);
  const { placed, rest } = placeErrors(specs, error);
  return {
    specs,
    texts,
    values,
    busy,
    sent,
    /** The service's errors that belong to no field. */
    general: rest,
    /** @param {string} name @param {string} text */
    type: (name, text) => setTexts((was) => ({ ...was, [name]: text })),
    /** @param {Texts} next */
    reset(next) {
      setTexts(next);
      setSent(null);
    },
    /** A problem shows once the form is sent, and until its field is changed. @param {string} name */
    problem: (name) =>
      sent && sent[name] === texts[name] ? (problems[name] ?? placed[name]) : undefined,
    /** Only what was edited, so that saving does not undo a colleague's change to the rest. */
    edited: () =>
      Object.fromEntries(Object.entries(values).filter(([name]) => texts[name] !== first[name])),
    /** @param {(values: Values) => unknown} work */
    submit(work) {
      setSent({ ...texts });
      if (Object.keys(problems).length === 0) run(() => work(values));
    },
  };
}

/** @param {{ form: FormState, submit: (values: Values) => unknown, class?: string,
 *   footer: Children, children: Children }} props */
export function Form({ form, submit, footer, children, ...rest }) {
  const element = useRef(/** @type {HTMLFormElement | null} */ (null));
  useEffect(() => {
    const wrong = element.current?.querySelector("[aria-invalid=true]");
    if (wrong instanceof HTMLElement) wrong.focus();
  }, [form.sent, form.busy]);
  /** @param {Event} event */
  const onSubmit = (event) => {
    event.preventDefault();
    form.submit(submit);
  };
  return html`
    <form ref=${element} novalidate onSubmit=${onSubmit} ...${rest}>
      ${children}
      ${form.general.map((detail) => html`<${Notice} tone="error">${detail}<//>`)}
      ${footer}
    </form>`;
}

/** A labelled control. @param {FieldSpec & { text: string, onText: (text: string) => void,
 *   problem?: FieldProblem, placeholder?: string }} props */
export function Field({
  label,
  hint,
  unit,
  type = "text",
  choices,
  wide,
  required,
  placeholder,
  text,
  onText,
  problem,
}) {
  const id = useId();
  const control = {
    id,
    value: text,
    required,
    "aria-invalid": problem ? true : null,
    "aria-describedby": problem || hint ? `${id}-about` : null,
    /** @param {{ currentTarget: HTMLInputElement }} event */
    onInput: (event) => onText(event.currentTarget.value),
  };
  /** @param {string} choice */
  const choose = (choice) => {
    onText(choice);
    document.getElementById(id)?.focus();
  };
  const input = () => {
    if (type === "lines") return html`<textarea rows="3" ...${control} />`;
    if (!choices)
      return html`<input type=${type} autocomplete="off" placeholder=${placeholder} ...${control} />`;
    // A value that the list lacks is still shown, or the list would misstate what is sent.
    const options = Object.entries(
      text in choices ? choices : { [text]: text || "Choose…", ...choices },
    );
    return html`<select ...${control}>${options.map(([value, name]) => html`<option value=${value}>${name}</option>`)}</select>`;
  };
  return html`
    <div class=${wide ? "field wide" : "field"}>
      <label for=${id}>${label}${unit && html`<span class="unseen"> in ${unit}</span>`}</label>
      <div class="control" data-unit=${unit}>${input()}</div>
      ${
        problem
          ? html`
          <div class="problem" id=${`${id}-about`} role="alert">
            ${problem.message}
            ${problem.choices.map((choice) => html`<button type="button" onClick=${() => choose(choice)}>${choice}</button>`)}
          </div>`
          : hint && html`<div class="hint" id=${`${id}-about`}>${hint}</div>`
      }
    </div>`;
}

/** Some of a form's fields, or all of them.
 * @param {{ form: FormState, names?: string[], legend?: string, class?: string }} props */
export function Fields({ form, names = Object.keys(form.specs), legend, class: look = "" }) {
  const fields = html`
    <div class=${`fields ${look}`}>
      ${names
        .filter((name) => name in form.specs)
        .map(
          (name) => html`
        <${Field} key=${name} ...${form.specs[name]} text=${form.texts[name] ?? ""} problem=${form.problem(name)}
          onText=${(/** @type {string} */ text) => form.type(name, text)} />`,
        )}
    </div>`;
  return legend ? html`<fieldset><legend>${legend}</legend>${fields}</fieldset>` : fields;
}
