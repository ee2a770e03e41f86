// Agents and their requests, as the owner's routes give them.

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
