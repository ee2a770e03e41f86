// What a job is asked to do, and the form that asks it.

/** A job's request is null if its agent's model read the pages. */
interface Asked { request: Record<string, any> | null; schema_text: string }
interface Grants { nobody: boolean; login: boolean; local_origins: string[] }

interface NamedField { name: string; kind: string; required: boolean; description: string }
interface NamedFields { fields: NamedField[]; list: boolean }

/** The schema is in the fields or in the text, whichever the view names. While unused, it is kept but not sent. */
interface SchemaDraft extends NamedFields { view: 'fields' | 'json'; text: string; unused: boolean }

interface Draft {
  url: string; space: string; render: string; start: string; limit: string; keep: string;
  schema: SchemaDraft;
  /** A batch's addresses, one a line. */
  urls?: string;
  /** An earlier job's options that the form has no field for, and what could not be taken from that job. */
  carried: Record<string, any>; leftOut: string[];
}
