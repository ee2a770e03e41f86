// The shapes that the console's scripts share. Only the type checker reads this file.

type Child = Node | string | number | false | null | undefined | Child[];
type Props = Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>;

/** Where a page draws, until its signal aborts. */
interface View { root: HTMLElement; signal: AbortSignal }

interface Approval { id: string; gate: string; agent: string; target: string; message?: string; opened_at: string }

interface Tab { id: string; url: string; title: string; active: boolean }
interface PageDialog { type: string; message: string; default?: string }
interface Agent {
  agent: string; transport: 'rest' | 'mcp' | 'local' | 'firecrawl'; space?: string; started_at: string;
  last_call?: { tool: string; outcome: string; at: string };
  awaits_human: boolean; taken_over: boolean; scripted: boolean; replay_steps: number;
  tabs: Tab[]; dialog: PageDialog | null;
}
interface PastReplay { agent: string; space: string; ended_at: string; steps: number }
interface Frame { jpeg: string; width: number; height: number }

interface Warning { field: string; code: string; message: string }

interface WebhookTally { delivered: number; waiting: number; dropped?: number; last_error?: string }
interface Job {
  webhook?: WebhookTally;
  job: string; kind: string; url: string; space: string | null; created_at: string;
  state: string; reason: string | null; note?: string; detached?: boolean;
  visited: number; pending: number; row_count: number; complete: number; failed: number; bytes: number;
  skipped: Record<string, number>; filled?: Record<string, number>; refused?: string[]; first_offset: number;
  login?: boolean; retry_at?: string; skipped_urls?: Record<string, string[]>; warnings?: Warning[];
  from?: string; changes?: Record<'new' | 'changed' | 'same' | 'removed', number>; archived: number;
  keep_failures?: { url: string; status: number; error: { code: string; message: string } }[];
}
interface Row { index: number; url: string; final_url?: string; warnings?: { code: string; message: string }[]; status: number; format: string; title?: string; text: string; formats?: Record<string, unknown>; change?: string; error?: { code: string; message: string } }
interface Source { kind: string; at: string }
interface Envelope { data: any; complete: boolean; missing: string[]; sources: Record<string, Source> }
interface Sample { at: string; visited: number }

interface Monitor {
  webhook?: WebhookTally;
  monitor: string; url: string; space: string; every: number; state: string; note?: string; warnings?: Warning[];
  next_at: string | null; checked_at: string | null; checks: number; pages: number; change_count: number; first_offset: number;
}
interface Change {
  final_url?: string;
  url: string; at: string; change: string; fields?: Record<string, { old: unknown; new: unknown }>; diff?: string; truncated?: boolean;
  note?: string; warnings?: Warning[];
}

interface Holding { id: string; space?: string; pages: number; bytes: number }
interface PageUsage { bytes: number; limit_bytes: number; private_bytes: number; holders: Holding[] }

interface Space { name: string; created_at: string; login: boolean; bytes: number; front?: boolean; holder?: string; paused_jobs: number }
interface SpaceHeader { name: string; value: string; hosts: string[] }
interface SpaceConfig { proxy?: string; headers?: SpaceHeader[]; extensions?: string[] }

interface Settings extends Record<string, any> {
  gates: Record<string, string>; local_origins: string[]; standing_grants: Record<string, string[]>;
  search: { provider: string; base_url: string; configured: boolean };
}
interface Connection { url: string; agent_token: string; command: string; data_dir: string; version: string }
