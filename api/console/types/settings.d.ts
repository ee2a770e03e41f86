// Spaces and settings, as the owner's routes give them.

interface Space { name: string; created_at: string; login: boolean; bytes: number; front?: boolean; holder?: string; paused_jobs: number }
interface SpaceHeader { name: string; value: string; hosts: string[] }
interface SpaceConfig { proxy?: string; headers?: SpaceHeader[]; extensions?: string[] }

interface Settings extends Record<string, any> {
  gates: Record<string, string>; local_origins: string[]; standing_grants: Record<string, string[]>;
  search: { provider: string; base_url: string; configured: boolean };
}
interface Connection { url: string; agent_token: string; command: string; data_dir: string; version: string }
