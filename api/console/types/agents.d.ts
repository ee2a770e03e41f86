// Agents and their requests, as the owner's routes give them.

interface Approval { id: string; gate: string; agent: string; target: string; message?: string; opened_at: string }

interface Tab { id: string; url: string; title: string; active: boolean }
interface PageDialog { type: string; message: string; default?: string }
interface Challenge { origin: string; realm: string; again: boolean; overridden?: boolean }
interface Chooser { multiple: boolean }
interface Agent {
  agent: string; transport: 'rest' | 'mcp' | 'local' | 'firecrawl'; space?: string; started_at: string;
  last_call?: { tool: string; outcome: string; at: string };
  awaits_human: boolean; taken_over: boolean; scripted: boolean; replay_steps: number;
  tabs: Tab[]; dialog: PageDialog | null; challenge?: Challenge; chooser?: Chooser;
  failure?: string; refused?: string[]; local_denied?: boolean;
}
interface PastReplay { agent: string; space: string; ended_at: string; steps: number }
interface Point { x: number; y: number }
interface OwnerEvent extends Partial<Point> { type: string; deltaX?: number; deltaY?: number; [field: string]: unknown }
interface Frame { jpeg: string; width: number; height: number }
