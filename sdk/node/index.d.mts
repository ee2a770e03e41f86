/// <reference lib="esnext.disposable" />

import type * as tools from './arguments.d.mts';

export type * from './arguments.d.mts';

/** One agent. Its session starts with the first call and ends with `close`. No call is ever retried. */
export class Swarmtab {
  /** Does not contact the server. */
  constructor(options?: Options);

  /** The session's ID, from the first reply until `close`. */
  readonly session: string | undefined;

  /** Runs a tool. A tool's failure and an HTTP error both throw a `SwarmtabError`. */
  call(name: string, args?: object): Promise<Result>;

  /** Loads a page in the current tab and lists its controls. */
  open(url: string | URL, args?: Omit<tools.OpenArgs, 'url'>): Promise<Result>;
  open(args: tools.OpenArgs): Promise<Result>;
  /** Runs an action of the site tool, such as `crawl` or `scrape`. */
  site<Action extends tools.SiteArgs['action']>(action: Action, args?: Omit<Extract<tools.SiteArgs, {action: Action}>, 'action'>): Promise<Result>;
  site(args: tools.SiteArgs): Promise<Result>;
  /** Gets one URL over plain HTTP. */
  fetch(args: tools.FetchArgs): Promise<Result>;
  /** Reads the current page. */
  read(args?: tools.ReadArgs): Promise<Result>;
  /** Clicks, hovers over or drags a control. */
  click(args: tools.ClickArgs): Promise<Result>;
  /** Types into a control. */
  type(args: tools.TypeArgs): Promise<Result>;
  /** Chooses options of a list. */
  select(args: tools.SelectArgs): Promise<Result>;
  /** Sets a checkbox or radio button. */
  check(args: tools.CheckArgs): Promise<Result>;
  /** Presses a key. */
  press(args: tools.PressArgs): Promise<Result>;
  /** Scrolls the page. */
  scroll(args: tools.ScrollArgs): Promise<Result>;
  /** Goes back or forward, or reloads. */
  nav(args: tools.NavArgs): Promise<Result>;
  /** Lists, opens, switches or closes tabs. */
  tabs(args?: tools.TabsArgs): Promise<Result>;
  /** Waits for text, an element or a URL. */
  wait(args: tools.WaitArgs): Promise<Result>;
  /** Answers a dialog. */
  dialog(args: tools.DialogArgs): Promise<Result>;
  /** Takes a picture of the page. */
  screenshot(args?: tools.ScreenshotArgs): Promise<Result>;
  /** Sets the viewport. */
  settings(args?: tools.SettingsArgs): Promise<Result>;
  /** Reads the console or network log. */
  logs(args?: tools.LogsArgs): Promise<Result>;
  /** Works with downloads, uploads and PDFs. */
  files(args?: tools.FilesArgs): Promise<Result>;
  /** Uses, lists or leaves saved spaces. */
  space(args?: tools.SpaceArgs): Promise<Result>;
  /** Hands the browser to the owner and waits for an answer. */
  askHuman(args: tools.AskHumanArgs): Promise<Result>;
  /** `askHuman`, by the tool's own name. */
  ask_human(args: tools.AskHumanArgs): Promise<Result>;

  /** Starts a job that reads a stopped job's kept pages again. What `args` lacks stays as it was. */
  reextract(job: string, args?: Omit<ActionArgs<'reextract'>, 'job'>): Promise<Result<Status>>;
  /** Starts a job that runs an ended job again, and gives each row its `change`. */
  refresh(job: string, args?: Omit<ActionArgs<'refresh'>, 'job'>): Promise<Result<Status>>;
  /** How far a job's extracted data can be trusted, and which pages to correct. The job may still be running. */
  review(job: string): Promise<Result<Review>>;
  /** Queries a job's records. */
  rows(job: string, args?: Omit<ActionArgs<'rows'>, 'job'>): Promise<Result<Records>>;
  /** Writes a job's records among the agent's files. `download` fetches the file by its `name`. */
  export(job: string, args: Omit<ActionArgs<'export'>, 'job'>): Promise<Result<Export>>;
  /** Sets a monitor in the session's space, from a `url` or a `job`. */
  monitor(args: ActionArgs<'monitor'>): Promise<Result<MonitorStatus>>;
  /** Lists the monitors of the session's space. */
  monitors(args?: Omit<ActionArgs<'monitors'>, 'monitor'>): Promise<Result<MonitorList>>;
  /** A page of a monitor's changes. */
  monitorChanges(monitor: string, args?: Omit<ActionArgs<'monitors'>, 'monitor'>): Promise<Result<ChangePage>>;
  /** Runs a monitor's next check now, and waits for it for `wait` seconds: 20 unless set. */
  checkMonitor(monitor: string, args?: Omit<ActionArgs<'check'>, 'monitor'>): Promise<Result<CheckResult>>;

  /** Saves one of the agent's files, of any size. A path gets all of it or stays as it was. A stream is not ended. */
  download(name: string, destination: string | URL | Writable): Promise<void>;

  /** The job's status, once it is neither queued nor running. */
  waitJob(job: string, options?: WaitOptions): Promise<Result<Status>>;
  /** The job's status with one page of rows. */
  jobResults(job: string, options?: PageOptions): Promise<Result<Page>>;
  /** Every row, waiting while the job runs. A pause that it cannot lift, or the job's failure, throws a `JobStoppedError`. */
  iterResults(job: string, options?: IterOptions): AsyncGenerator<Row, void, undefined>;

  /**
   * Fills `schema` from the current page. If the envelope is incomplete, `callback` gets it as evidence, and what it
   * returns becomes `data`. Nothing has checked that, so it is neither complete nor validated, and has no sources.
   */
  extractSchema(schema: object, callback?: (evidence: Envelope) => unknown): Promise<Envelope>;

  /** Ends the session; a later call starts another. It never throws: on failure it warns and gives false. */
  close(): Promise<boolean>;
  [Symbol.asyncDispose](): Promise<void>;
}

/** The arguments of one action of the site tool. */
export type ActionArgs<Action extends tools.SiteArgs['action']> = Omit<Extract<tools.SiteArgs, {action: Action}>, 'action'>;

export interface Options {
  /** `SWARMTAB_URL` unless set. */
  baseUrl?: string;
  /** `SWARMTAB_AGENT_TOKEN` unless set. */
  token?: string;
  /** Milliseconds for each request; 240,000 unless set. A call that times out may still take effect. */
  timeout?: number;
  /** Joins a session that exists already. */
  session?: string;
  /**
   * Called when a call starts to wait for the owner. Unless set, the message goes to standard error; null silences it.
   * The call awaits it, so it must not use this client.
   */
  onApproval?: ((approval: Approval) => unknown) | null;
}

/** What a call waits for. */
export interface Approval {
  id: string;
  gate: string;
  target: string;
  /** What the owner runs to give it. */
  command: string;
  /** All of this, for a person. */
  message: string;
}

/** A Node stream that takes bytes. It is named by its shape, so that these types need no others. */
export interface Writable {
  write(chunk: Uint8Array): boolean;
}

export interface WaitOptions {
  /** Milliseconds after which to throw `timeout`. The job goes on. There is no deadline unless set. */
  timeout?: number;
  /** Milliseconds between polls. Unless set, the server answers the moment that the job stops. */
  interval?: number;
}

export interface PageOptions {
  /** The first row wanted; the first that is still retained unless set. */
  offset?: number;
  /** 10 unless set, and at most 1,000. */
  limit?: number;
}

export interface IterOptions {
  /** The first row wanted; the first that is still retained unless set. */
  offset?: number;
  /** Frees the rows already yielded when the job pauses for retention. */
  release?: boolean;
  /** The last moment to make those rows safe. If it throws, nothing is released. */
  beforeRelease?: () => unknown;
}

/** A tool's whole answer: `content` for a model, and `structuredContent.data` for a program. */
export interface Result<Data = any> {
  content: Block[];
  /** `note` is what the text says beyond the data, such as what to call next. */
  structuredContent: {data: Data; note?: string};
}

export interface Block {
  type: 'text' | 'image';
  text?: string;
  /** An image, in base64. */
  data?: string;
  mimeType?: string;
}

export interface Status {
  job: string;
  kind: string;
  url: string;
  space: string | null;
  created_at: string;
  state: 'queued' | 'running' | 'paused' | 'done' | 'cancelled' | 'failed';
  /** Why the job stopped. */
  reason: string | null;
  /** What to do about it. */
  note?: string;
  detached?: boolean;
  visited: number;
  pending: number;
  row_count: number;
  complete: number;
  failed: number;
  bytes: number;
  skipped: Record<string, number>;
  /** The first URLs that were skipped for each reason. */
  skipped_urls?: Record<string, string[]>;
  /** Pages that failed and are no rows because of `keep`. Their links were not followed. */
  keep_failures?: {url: string; status: number; error: {code: string; message: string}}[];
  /** Whether the job carries a login. */
  login?: boolean;
  /** When a site that asked for a pause may be tried again. */
  retry_at?: string;
  filled?: Record<string, number>;
  /** What the examples taught, by each field's JSON pointer. */
  learnt?: Record<string, {learnt: boolean; rule?: string; problem?: string}>;
  /** The reasons to doubt the extracted data. */
  warnings?: Warning[];
  /** How many rows have each code of `RowWarning`. */
  warned?: Record<string, number>;
  /** Local origins that pages led to, and that had no grant. */
  refused?: string[];
  /** The job that a reextract or a refresh came from. */
  from?: string;
  /** A refresh's pages, by their change. */
  changes?: {new: number; changed: number; same: number; removed: number};
  /** How many pages are kept. */
  archived: number;
  /** Why there are not more. */
  archive_gap?: 'full' | 'disk_full' | 'evicted' | 'dropped' | 'login_forgotten';
  webhook?: WebhookStatus;
  first_offset: number;
  artifact: {uri: string; path: string; bytes: number; first_offset: number} | null;
}

export interface Page extends Status {
  rows: Row[];
  /** Null once the job has ended and no row is left. */
  next_offset: number | null;
}

export interface Row {
  index: number;
  url: string;
  status: number;
  depth: number;
  format: string;
  /** The page in its format. For `json`, an `Envelope` as a JSON string. */
  text: string;
  /** The page in each of the formats that were asked for. */
  formats?: Formats;
  /** Depends on the row's values, or else its text, alone. A failed or removed page has none. */
  hash?: string;
  /** Set by a refresh, unless the page failed. A removed page's text is empty. */
  change?: 'new' | 'changed' | 'same' | 'removed';
  title?: string;
  final_url?: string;
  content_type?: string;
  rendered?: boolean;
  truncated?: boolean;
  warnings?: RowWarning[];
  error?: {code: string; message: string};
}

/** The data of a scrape that has no schema or fields. */
export interface ScrapedPage extends Row {
  /** Null unless the text, or one of the formats, has more. */
  next_offset: number | null;
  /** A kept page was used in place of a request. */
  cached?: boolean;
  /** Local origins that the page led to, and that had no grant. */
  refused?: string[];
  learnt?: Record<string, Lesson>;
  /** An image, in base64. */
  screenshot?: string;
}

/** The data of a scrape that has a schema or fields. Its own fields are as in a `ScrapedPage`. */
export interface ScrapedData extends Envelope {
  url: string;
  final_url?: string;
  status: number;
  formats?: Formats;
  next_offset?: number;
  rendered?: boolean;
  cached?: boolean;
  refused?: string[];
  learnt?: Record<string, Lesson>;
  warnings?: RowWarning[];
  error?: {code: string; message: string};
}

/** What the examples taught of one field. */
export interface Lesson {
  learnt: boolean;
  rule?: string;
  problem?: string;
}

export interface Formats {
  markdown?: string;
  text?: string;
  html?: string;
  links?: {url: string; text: string}[];
  seo?: Record<string, any>;
}

/** What a row may lack of its page. */
export interface RowWarning {
  code: 'still_changing' | 'data_failed' | 'load_more' | 'frame' | 'script_links';
  message: string;
}

/** A page of the records that a query matches. */
export interface Records {
  /** `csv` takes its place when the query's format is csv. */
  rows?: Record<string, any>[];
  csv?: string;
  columns: string[];
  total: number;
  next_offset: number | null;
  /** The pages that were left out. */
  incomplete_pages?: number;
  failed_pages?: number;
  /** The other pages that gave no value. */
  empty_pages?: number;
  /** The job's rows that could no longer be read. */
  released: number;
  /** Fields that the query names and no record has. */
  unknown_fields?: string[];
}

/** A file that holds a job's records. */
export interface Export {
  /** What `download` takes. */
  name: string;
  /** Where it is on the server's machine. */
  path: string;
  bytes: number;
  records: number;
  /** The job's rows that could no longer be read, and so are not in it. */
  released: number;
  /** The job's. The file of one that has not ended has its rows so far. */
  state: Status['state'];
  /** The job's rows that were read, and those among them that failed, are incomplete or gave no value. */
  rows: number;
  failed_pages?: number;
  incomplete_pages?: number;
  empty_pages?: number;
  /** Fields that the query names and the job lacks. */
  unknown_fields?: string[];
  /** What the file lacks, or had to change. */
  notes?: string[];
}

/** Counts the events of a job or a monitor. */
export interface WebhookStatus {
  delivered: number;
  waiting: number;
  /** Those that were given up. */
  dropped?: number;
  last_error?: string;
}

/** The body that a webhook gets. */
export type WebhookEvent = JobEvent | MonitorEvent;

export interface JobEvent {
  type: 'job.rows' | 'job.paused' | 'job.ended';
  timestamp: string;
  data: EventStatus;
}

export interface EventStatus extends Status {
  /** In `job.rows` only. */
  rows?: Row[];
  next_offset?: number;
}

export interface MonitorEvent {
  type: 'monitor.changed';
  timestamp: string;
  data: ChangeBatch;
}

/** Some of the changes that one check found. */
export interface ChangeBatch {
  monitor: string;
  /** That of the first, among all the monitor's changes. */
  offset: number;
  changes: Change[];
}

export interface Review {
  job: string;
  state: Status['state'];
  /** How many pages gave data. */
  pages: number;
  /** By JSON pointer, with `*` for any record of a list. */
  fields: Record<string, FieldReview>;
  /** Up to five pages, those that would teach most. */
  check: PageToCheck[];
  warnings: Warning[];
  /** What the review lacks. */
  note?: string;
}

export interface FieldReview {
  filled: number;
  /** The pages, or the records, that could have a value. */
  of: number;
  distinct: number;
  /** The values whose confidence is 0.9 or more. */
  sure: number;
  samples: unknown[];
  warnings: Warning[];
}

/** A page to compare with its `data`. Once that is corrected, it is one of `reextract`'s `examples`. */
export interface PageToCheck {
  url: string;
  data: any;
  /** Other values that the page offered, by JSON pointer, best first. */
  alternatives: Record<string, unknown[]>;
}

/** A reason to doubt a field. */
export interface Warning {
  /** A JSON pointer, or empty for the pages as a whole. */
  field: string;
  code: 'constant' | 'duplicate' | 'sparse' | 'unsure' | 'mixed' | 'drift';
  message: string;
}

export interface MonitorStatus {
  monitor: string;
  url: string;
  space: string;
  created_at: string;
  /** Seconds between checks. */
  every: number;
  state: 'active' | 'cancelled' | 'failed';
  next_at: string | null;
  checked_at: string | null;
  checks: number;
  pages: number;
  change_count: number;
  /** The latest checks in a row that read no page. */
  failed_checks?: number;
  /** The pages that the last check could not read. */
  failed_pages?: number;
  /** That of the oldest change that is still kept. */
  first_offset: number;
  note?: string;
  /** The reasons to doubt what the last check extracted. */
  warnings?: Warning[];
  /** Whether a monitor just set carries a login. */
  login?: boolean;
  webhook?: WebhookStatus;
}

export interface MonitorList {
  monitors: MonitorStatus[];
  next_offset: number | null;
}

export interface ChangePage extends MonitorStatus {
  /** Oldest first. */
  changes: Change[];
  /** Null when no later change is known yet. `change_count` is then the offset at which to look next time. */
  next_offset: number | null;
}

export interface CheckResult extends ChangePage {
  /** False if the check goes on. */
  finished: boolean;
  /** What the monitor's `checks` will be once this check is finished. */
  check: number;
}

/** What a check found on one page. */
export interface Change {
  url: string;
  final_url?: string;
  at: string;
  change: 'new' | 'changed' | 'removed';
  /** The extracted values that differ. An absent one is null. */
  fields?: Record<string, {old: unknown; new: unknown}>;
  /** A unified diff of text, of a list of records, or of long values. */
  diff?: string;
  /** More changed than is shown. */
  truncated?: boolean;
  /** The page's new row. A removed page has none. */
  row?: Row;
  /** Set, with `warnings`, in the one change that stands for a redesign. It has the monitor's `url`, and no `row`. */
  note?: string;
  warnings?: Warning[];
}

/** Extracted data, with how far it can be trusted. */
export interface Envelope<Data = any> {
  data: Data;
  /** Validated, not empty and not truncated. */
  complete: boolean;
  validated: boolean;
  /** A JSON pointer for each property that was not found. */
  missing: string[];
  /**
   * Where on the page each value stood, by JSON pointer. `confidence` is the share of such values that are right; from
   * 0.9 a value is sure. A row that was stored before sources had one lacks it.
   */
  sources: Record<string, {kind: string; at: string; confidence?: number}>;
  truncated: boolean;
  /** The open page had secrets masked. Data that this changed is not complete. */
  masked?: boolean;
  /** Some of the page's text, when the data is incomplete. */
  context?: string;
  /** The client's own model filled it. */
  sampled?: boolean;
}

export class SwarmtabError extends Error {
  /** The server's code, or the client's own: `timeout`, `connection`, `http_error`, `too_large` or `job_stopped`. */
  code: string;
  /** The HTTP status: 200 when a tool failed, and undefined when no reply is at fault. */
  status: number | undefined;
  /** Milliseconds to wait, with status 429. */
  retryAfter: number | undefined;
}

/** A job paused or failed before its last row. */
export class JobStoppedError extends SwarmtabError {
  reason: string | null;
  job: Status;
}
