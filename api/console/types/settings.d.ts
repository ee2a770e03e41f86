// Spaces, settings and files, as the owner's routes give them.

interface Space { name: string; created_at: string; login: boolean; bytes: number; front?: boolean; holder?: string; paused_jobs: number }
interface SpaceHeader { name: string; value: string; hosts: string[] }
interface SpaceProxy { kind: string; host: string; port: number; user: string; has_password: boolean }
interface SpaceForm { proxy: SpaceProxy | null; headers: SpaceHeader[]; extensions: string[]; versions: Record<string, string> }

interface Settings extends Record<string, any> {
  gates: Record<string, string>; local_origins: string[]; standing_grants: Record<string, string[]>;
  search: { provider: string; base_url: string; configured: boolean }; versions: Record<string, string>;
}
interface Box { path: string; max_bytes: number; files: { name: string; bytes: number }[] }
interface Connection { url: string; agent_token: string; command: string; data_dir: string; version: string }
