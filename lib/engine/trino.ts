import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { invalid, isLazaretError, messageOf } from "@/lib/errors";
import { retryAfter } from "@/lib/retry-after";
import type { Sql } from "@/lib/sql/quote";
import type { Engine } from "./engine";

export interface TrinoOptions {
  origin: string;
  user: string;
  password: string;
  catalog: string;
  /** By which its queries are known on the cluster. */
  tag: string;
  timezone?: string;
  signal?: AbortSignal;
  /** How much of the running statement is done, from 0 to 1. */
  onShare?(share: number): void;
}

const pageSchema = z.object({
  nextUri: z.url().optional(),
  columns: z.array(z.object({ name: z.string() })).optional(),
  data: z.custom<unknown[][]>(Array.isArray).optional(),
  stats: z.object({ progressPercentage: z.number().optional().catch(undefined) }),
  error: z.object({ message: z.string().default(""), errorName: z.string(), errorType: z.string() }).optional(),
});
type Page = z.infer<typeof pageSchema>;

/** What a gateway answers while the coordinator is busy. */
const TRY_AGAIN = [429, 502, 503, 504];
/** With pauses that double from a tenth of a second, about six seconds. */
const ATTEMPTS = 7;
const REQUEST_MILLISECONDS = 60_000;

/**
 * Trino's client protocol over `fetch`. Its package for Node hands a failed query back as if it had ended, and would
 * follow `nextUri` to any host with the password.
 */
export class Trino implements Engine {
  constructor(private readonly options: TrinoOptions) {}

  async run(sql: Sql): Promise<void> {
    await this.all(sql, z.unknown());
  }

  async all<Row>(sql: Sql, row: z.ZodType<Row>): Promise<Row[]> {
    const rows: Row[] = [];
    for await (const { columns = [], data = [] } of this.pages(sql))
      for (const cells of data)
        rows.push(row.parse(Object.fromEntries(columns.map(({ name }, at) => [name, cells[at]]))));
    return rows;
  }

  async one<Row>(sql: Sql, row: z.ZodType<Row>): Promise<Row> {
    const [first] = await this.all(sql, row);
    if (first === undefined) throw new Error("A query that always has a row gave none.");
    return first;
  }

  /** A query may fail after rows have come. One that is left before its end is cancelled. */
  async *pages(sql: Sql): AsyncIterable<Page> {
    let next: string | undefined;
    try {
      for (let page = await this.request("/v1/statement", sql); ; page = await this.request(next)) {
        next = page.nextUri;
        if (page.error) throw failure(page.error);
        this.options.onShare?.((page.stats.progressPercentage ?? 0) / 100);
        yield page;
        if (next === undefined) return;
      }
    } finally {
      if (next !== undefined) await this.cancel(next);
    }
  }

  /** At `nextUri` or `/v1/query/ID`. If it does not arrive, the cluster abandons the query within minutes. */
  async cancel(uri: string): Promise<void> {
    await this.fetch(uri, { method: "DELETE", signal: AbortSignal.timeout(10_000) }).catch(() => {});
  }

  /** Any request may be repeated: a page stays the same, and a statement starts only when its `nextUri` is asked for. */
  private async request(uri: string, statement?: Sql): Promise<Page> {
    const { origin, signal } = this.options;
    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted();
      let pause = 50 * 2 ** attempt;
      try {
        const method = statement === undefined ? "GET" : "POST";
        const response = await this.fetch(uri, {
          method,
          body: statement,
          signal: AbortSignal.timeout(REQUEST_MILLISECONDS),
        });
        if (response.status === 200) return pageSchema.parse(await response.json());
        await response.body?.cancel();
        if (!TRY_AGAIN.includes(response.status) || attempt === ATTEMPTS) throw this.refusal(response.status);
        pause = retryAfter(response, REQUEST_MILLISECONDS) ?? pause;
      } catch (error) {
        if (isLazaretError(error)) throw error;
        const isStranger = error instanceof z.ZodError || error instanceof SyntaxError;
        const cause = isStranger ? "that is not Trino" : messageOf(Object(error).cause ?? error).trim();
        const isHopeless = isStranger || /certificate|SSL|redirect/.test(cause);
        if (isHopeless || attempt === ATTEMPTS)
          throw invalid(`Trino at ${origin} could not be reached: ${cause}.`, { unreachable: true });
      }
      await sleep(pause, null, { signal }).catch(() => {});
    }
  }

  private refusal(status: number): Error {
    const { origin, user } = this.options;
    const why = [401, 403].includes(status)
      ? `did not let ${user} in. A password comes from TRINO_PASSWORD or the connection's own variable, and is sent only with ?ssl=true`
      : `answered with status ${status}. It may be busy, or have been restarted`;
    return invalid(`Trino at ${origin} ${why}.`, { unreachable: true });
  }

  private fetch(uri: string, init: RequestInit): Promise<Response> {
    const { origin, user, password, catalog, tag, timezone = "UTC" } = this.options;
    const { pathname, search } = new URL(uri, origin);
    const isSafe = password !== "" && origin.startsWith("https:");
    return fetch(`${origin}${pathname}${search}`, {
      ...init,
      redirect: "error",
      headers: {
        "X-Trino-Catalog": catalog,
        "X-Trino-Source": tag,
        "X-Trino-Time-Zone": timezone,
        "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME",
        // Never both: a cluster that maps a login to another user name would take that for impersonation.
        ...(isSafe
          ? { Authorization: `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}` }
          : { "X-Trino-User": user }),
      },
    });
  }
}

/** The error's `details.trino` is Trino's name for it. */
function failure({ message, errorName, errorType }: NonNullable<Page["error"]>): Error {
  const cause = (message.split("\n")[0] ?? "").replace(/^line \d+:\d+: /, "").replace(/\.?$/, ".");
  if (errorType === "USER_ERROR") return invalid(`Trino answered: ${cause}`, { trino: errorName });
  const advice = errorName.includes("MEMORY")
    ? "Let a query use more, or check the table in parts with --where."
    : "It is safe to try again.";
  return invalid(`The Trino cluster could not finish a query (${errorName}): ${cause} ${advice}`, {
    trino: errorName,
  });
}
