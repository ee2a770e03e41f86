// Jobs, monitors and their kept pages, as the owner's routes give them.

interface Warning { field: string; code: string; message: string }

interface WebhookTally { delivered: number; waiting: number; dropped?: number; last_error?: string }
interface Job {
  webhook?: WebhookTally;
  job: string; kind: string; url: string; space: string | null; created_at: string;
  state: string; reason: string | null; note?: string; detached?: boolean;
  visited: number; pending: number; row_count: number; complete: number; failed: number; bytes: number;
  skipped: Record<string, number>; filled?: Record<string, number>; refused?: string[]; first_offset: number;
  login?: boolean; retry_at?: string; skipped_urls?: Record<string, string[]>; warnings?: Warning[]; warned?: Record<string, number>;
  from?: string; changes?: Record<'new' | 'changed' | 'same' | 'removed', number>; archived: number;
  keep_failures?: { url: string; status: number; error: { code: string; message: string } }[];
}
interface Row { index: number; url: string; final_url?: string; warnings?: { code: string; message: string }[]; status: number; format: string; title?: string; text: string; formats?: Record<string, unknown>; change?: string; truncated?: boolean; error?: { code: string; message: string } }
interface Source { kind: string; at: string; confidence?: number }
interface Envelope { data: any; complete: boolean; validated: boolean; truncated: boolean; missing: string[]; sources: Record<string, Source> }
interface Field { pointer: string; kind: 'value' | 'object' | 'records'; required?: boolean; max_items?: number; each?: string }
interface Outline { fields: Field[]; list?: string; markdown: boolean; teachable: boolean }
interface FieldReport { filled: number; of: number; distinct: number; sure: number; samples: unknown[]; warnings: Warning[] }
interface Review {
  pages: number; fields: Record<string, FieldReport>; check: { url: string }[]; caveat?: string; unrated?: boolean;
  rows: Record<string, number>; doubted: Record<string, number>;
}
interface Sample { at: string; visited: number }

interface Monitor {
  webhook?: WebhookTally;
  monitor: string; url: string; space: string; every: number; state: string; note?: string; warnings?: Warning[];
  next_at: string | null; checked_at: string | null; checks: number; pages: number; change_count: number; first_offset: number;
  failed_checks?: number; failed_pages?: number;
}
interface Change {
  final_url?: string;
  url: string; at: string; change: string; fields?: Record<string, { old: unknown; new: unknown }>; diff?: string; truncated?: boolean;
  note?: string; warnings?: Warning[];
}

interface Holding { id: string; space?: string; pages: number; bytes: number }
interface PageUsage { bytes: number; limit_bytes: number; private_bytes: number; holders: Holding[] }
