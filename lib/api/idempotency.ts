import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Caller } from "@/lib/access/caller";
import { invalid, refused } from "@/lib/errors";
import { oncePerProcess } from "@/lib/installation";
import { DAY } from "@/lib/time";

const MAX_KEY_LENGTH = 255;

// In memory only: an answer may hold cell values or a secret. What must outlive a restart keeps its key in the ledger.
const attempts = oncePerProcess(
  "idempotency",
  () => new LRUCache<string, { request: string; answer: Promise<Response> }>({ max: 5000, ttl: DAY }),
);

const digest = (...parts: string[]): string => createHash("sha256").update(JSON.stringify(parts)).digest("hex");

/** The request's Idempotency-Key, made distinct from any other caller's. */
export function idempotencyKeyOf(request: Request, caller: Caller): string | undefined {
  const key = request.headers.get("idempotency-key");
  if (!key || request.method === "GET") return undefined;
  if (key.length > MAX_KEY_LENGTH) throw invalid(`An Idempotency-Key has at most ${MAX_KEY_LENGTH} characters.`);
  return digest(caller.id, key);
}

/** Acts once for each key. A retry, even while the first is under way, gets the same answer; a failure frees the key. */
export async function actOnce(
  key: string,
  what: string[],
  act: (durableKey: string) => Promise<Response>,
): Promise<Response> {
  // The request is part of the durable key, so that after a restart another one never gets this one's answer.
  const request = digest(key, ...what);
  const attempt = attempts.get(key) ?? { request, answer: act(request) };
  if (attempt.request !== request) throw refused("This Idempotency-Key was already used for a different request.");
  attempts.set(key, attempt);
  try {
    return (await attempt.answer).clone();
  } catch (error) {
    attempts.delete(key);
    throw error;
  }
}
