// The types that the page's JSDoc names. Those of the API come from its OpenAPI document, so the
// check fails when the page reads a field that the service does not give.

import type { components } from "faultgas-api";
import type { ComponentChildren } from "preact";

type Schemas = components["schemas"];

declare global {
  type Children = ComponentChildren;
  type Loaded<T> = import("./core/data.js").Loaded<T>;
  type Columns<Row> = (import("./ui/table.js").TableColumn<Row> | false)[];
  type Values = Record<string, unknown>;
  type Page<Item> = { items: Item[]; total: number };
  type Place = { compartment?: string | null; position?: string | null };
  type SampleFields = Place & {
    sampled_at?: string | null;
    fluid?: string | null;
    [key: string]: string | number | null | undefined;
  };

  type Vocabulary = Schemas["Vocabulary"];
  type Caller = Schemas["Identity"];
  type Diagnosis = Schemas["Diagnosis"];
  type Condition = Schemas["Condition"];
  type Diagrams = Schemas["Diagrams"];
  type Diagram = Schemas["PlacedDiagram"];
  type Asset = Schemas["AssetView"];
  type Summary = Schemas["Summary"];
  type StoredSample = Schemas["StoredSample"] & SampleFields;
  type AssetEvent = Schemas["EventView"];
  type PriorityChange = Schemas["PriorityChange"];
  type Trend = Schemas["Trend"];
  type Alarm = Schemas["Alarm"];
  type Destination = Schemas["DestinationHealth"];
  type AuditEntry = Schemas["AuditEntry"];
  type Import = Schemas["PastImport"];
  type ImportReport = Schemas["ImportReport"];
  type FileMessage = Schemas["Message"];
  type FileColumn = Schemas["Column"];
  type FileProblem = Schemas["Problem"] & { message?: FileMessage; columns?: FileColumn[] };
  type FileRow = Pick<Schemas["DiagnosedRow"], "row" | "sheet" | "asset"> &
    Partial<
      Pick<Diagnosis, "priority" | "severity" | "quality" | "fault" | "description" | "reason">
    > & {
      sample?: SampleFields;
      skipped?: boolean;
      error?: FileProblem;
    };
  type FileAnswer = Omit<Schemas["FileResponse"], "results"> & { results: FileRow[] };
}
