// A file of samples: choose it, settle how it is read, see its rows, and download or import them.

import { useEffect, useRef, useState } from "preact/hooks";
import { ApiError, download, json, withQuery } from "../../core/api.js";
import { asError, useLoad, useSettled } from "../../core/data.js";
import { keepFile, keptFile } from "../../core/files.js";
import { count, joined } from "../../core/format.js";
import { html } from "../../core/html.js";
import { go, link, route } from "../../core/route.js";
import { may } from "../../core/session.js";
import { DialogButton, WorkButton } from "../../ui/button.js";
import { Icon } from "../../ui/icon.js";
import { Card, Heading } from "../../ui/layout.js";
import { Empty, Notice, shown, toast, Waiting } from "../../ui/notice.js";
import { ImportDialog } from "./import.js";
import { AssetField, Options, optionsInUrl, Question } from "./options.js";
import { Rows } from "./rows.js";

const FORMATS = {
  csv: "text/csv",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
};

/** Each choice is a new file with no options, even of the same name. @param {File | undefined} file */
async function open(file) {
  try {
    if (file) go(link("/file", { id: await keepFile(file) }));
  } catch (thrown) {
    toast(`${file?.name} could not be opened. ${asError(thrown).message}`, true);
  }
}

/** @param {{ class: string, children: Children }} props */
function Chooser({ children, ...rest }) {
  /** @param {{ currentTarget: HTMLInputElement }} event */
  function chosen({ currentTarget: input }) {
    open(input.files?.[0]);
    // A browser reports no change when the file that is already there is chosen again.
    input.value = "";
  }
  return html`<label ...${rest}><input type="file" class="unseen" onChange=${chosen} />${children}</label>`;
}

/** Whether a file is being dragged over the window, anywhere in which it can be dropped. */
function useDropping() {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      /** @param {DragEvent} event */
      const follow = (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        setDragging(type === "dragover");
        if (type === "drop") open(event.dataTransfer.files[0]);
      };
      addEventListener(type, follow, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return dragging;
}

/** The last answer is kept, so that coming back to a large file does not wait for it again.
 * @type {{ question: string, answer: FileAnswer } | undefined} */
let last;

/** @param {string} id @param {File} file @returns {Loaded<FileAnswer>} */
function useAnswer(id, file) {
  const path = withQuery("v1/diagnose/file", { ...optionsInUrl(), detail: "outline" });
  const question = `${id} ${path}`;
  return useLoad(useSettled(question) === question ? question : null, async (signal) => {
    if (last?.question !== question)
      last = { question, answer: await json(path, { method: "POST", body: file, signal }) };
    return last.answer;
  });
}

/** @param {FileColumn[]} columns */
const namesAssets = (columns) => columns.some(({ field }) => field === "asset");

/** @param {{ answer: Loaded<FileAnswer> }} props */
function Reading({ answer: { data, error, retry } }) {
  const [open, setOpen] = useState(false);
  // The pickers stay while the file is read again, or they would vanish under the user's hand.
  const known = useRef({
    columns: /** @type {FileColumn[]} */ ([]),
    sheets: /** @type {string[]} */ ([]),
  });
  known.current = {
    columns: data?.columns ?? error?.problem.columns ?? known.current.columns,
    sheets: data?.sheets ?? known.current.sheets,
  };
  const stopped = error?.problem.message;
  useEffect(() => {
    if (stopped?.option === "map" || stopped?.option === "encoding") setOpen(true);
  }, [stopped]);
  const { columns } = known.current;
  const unnamed =
    route.value.params.has("asset") ||
    [stopped, ...(data?.messages ?? [])].some((message) => message?.option === "asset") ||
    (columns.length > 0 && !namesAssets(columns));
  const used = columns.filter(({ field }) => field).length;
  return html`
    <${Card} class="unprinted">
      <div class="stack">
        ${stopped ? html`<${Question} message=${stopped} tone="error" />` : error && shown({ error, retry }, () => null)}
      </div>
      ${unnamed && html`<div class="fields"><${AssetField} /></div>`}
      <details open=${open} onToggle=${(/** @type {ToggleEvent} */ event) => setOpen(event.newState === "open")}>
        <summary>Columns and options${columns.length > 0 && html` <span class="quiet">· ${used} of ${count(columns.length, "column")} read</span>`}</summary>
        ${open && html`<${Options} ...${known.current} />`}
      </details>
      ${data && data.unread.length > 0 && !open && html`<p class="hint">Not read: ${data.unread.join(", ")}</p>`}
      ${data?.messages.map((message) => html`<${Question} message=${message} showOptions=${() => setOpen(true)} />`)}
    <//>`;
}

/** @param {{ id: string, file: File }} props */
function OpenFile({ id, file }) {
  const answer = useAnswer(id, file);
  const { data, error } = answer;
  /** @param {string} format @param {string} type */
  const save = (format, type) =>
    download(
      `${file.name.replace(/\.\w+$/, "")}-diagnosed.${format}`,
      withQuery("v1/diagnose/file", optionsInUrl()),
      {
        method: "POST",
        body: file,
        headers: { Accept: type },
      },
    );
  const { columns } = data ?? answer.earlier ?? {};
  const named = columns && namesAssets(columns);
  const about = joined(
    data && count(data.results.length, "row"),
    route.value.params.get("asset"),
    "Nothing is stored until you add it to the fleet",
  );
  return html`
    <${Heading} title=${file.name} about=${about}>
      <${Chooser} class="button"><${Icon} name="file-up" />Another file<//>
      ${Object.entries(FORMATS).map(
        ([format, type]) => html`
        <${WorkButton} icon="download" disabled=${Boolean(error)} work=${() => save(format, type)}>
          <span class="unseen">Download the results as </span>${format.toUpperCase()}
        <//>`,
      )}
      ${
        may("engineer") &&
        html`
        <${DialogButton} class="primary" icon="plus" disabled=${!columns || Boolean(error)} dialog=${ImportDialog} props=${{ file, named }}>
          Add to the fleet
        <//>`
      }
    <//>
    <${Reading} answer=${answer} />
    ${data && html`<${Rows} file=${file} results=${data.results} />`}
    ${!data && !error && html`<${Card}><${Waiting}>Reading and diagnosing ${file.name}…<//><//>`}`;
}

/** @param {{ gone: boolean }} props */
const NoFile = ({ gone }) => html`
  <${Heading} title="Diagnose or import a file" about="Each row is diagnosed with the earlier rows of its transformer." />
  ${gone && html`<${Notice} tone="warning">This browser does not have that file. Choose it again.<//>`}
  <${Chooser} class="drop">
    <${Empty} icon="file-up" title="Choose a file, or drop it here">
      <p>A laboratory's results, a monitor's log or another tool's export, as it was saved: CSV, XLSX, XLS or ODS.</p>
    <//>
  <//>
  <p class="quiet">Nothing is stored until you add it to the fleet. <a href="#/records?tab=imports">Earlier imports</a> can be undone.</p>`;

export function FileScreen() {
  const id = route.value.params.get("id");
  const dragging = useDropping();
  const { data: file, error } = useLoad(
    id,
    async () => (await keptFile(`${id}`)) ?? Promise.reject(new ApiError("gone")),
  );
  const view = () => {
    if (id === null || error) return html`<${NoFile} gone=${Boolean(error)} />`;
    return file ? html`<${OpenFile} key=${id} id=${id} file=${file} />` : html`<${Waiting} />`;
  };
  return html`<div class=${dragging ? "stack dragging" : "stack"}>${view()}</div>`;
}
