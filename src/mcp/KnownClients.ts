/** What some clients do to an answer before their model sees it, by the name that they give in `clientInfo`. */
import { USUAL_ROOM } from "../tools/support/Room.ts";

export interface ClientHabits {
  /** The largest result that arrives whole. */
  readonly room: number;
  /** Beside `structuredContent` it drops `content`, where a picture travels. */
  readonly dropsContent: boolean;
}

const KNOWN = new Map<string | undefined, ClientHabits>([
  // Codex cuts the middle out of a result over about 48 KB.
  ["codex-mcp-client", { room: USUAL_ROOM, dropsContent: true }],
  // Claude Code replaces a result of about 60 KB with a short preview.
  ["claude-code", { room: USUAL_ROOM, dropsContent: false }],
  // Claude Desktop refuses an answer over 1 MB, and an answer holds its result twice, once with more escapes.
  ["claude-ai", { room: 330_000, dropsContent: false }],
]);

export const habitsOf = (clientName: string | undefined): ClientHabits =>
  KNOWN.get(clientName) ?? { room: Infinity, dropsContent: false };
