import { existsSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import { format, types } from "node:util";
import type next from "next";
import { z } from "zod";
import { log, logError } from "@/lib/api/log";
import { ApiError, describeProblem } from "@/lib/api/problem";
import { invalid, notFound } from "@/lib/errors";
import { loadNative, PACKAGE_ROOT } from "@/lib/installation";
import { listed } from "@/lib/words";

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Next's built pages and routes. */
export async function loadDashboard(hostname: string, port: number): Promise<Handler> {
  Object.assign(process.env, {
    LAZARET_ROOT: PACKAGE_ROOT,
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    // As Next's own standalone server does: the configuration as built, with no TypeScript to compile at start.
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(readBuilt("required-server-files.json").config),
  });
  // Next writes to the console. Standard output is for the link alone, and an error's message may quote a cell.
  console.log = console.warn = (...parts: unknown[]): void => log().debug(format(...parts));
  console.error = (...parts: unknown[]): void =>
    void logError(parts.find(types.isNativeError) ?? new Error(format(...parts)), "page");
  // Next takes over a server's Upgrade requests, past the gate, so it is given one that never listens.
  const app = loadNative<typeof next>("next")({ dir: PACKAGE_ROOT, hostname, port, httpServer: createServer() });
  await app.prepare();
  return withKnownPaths(app.getRequestHandler());
}

const routeList = z.array(z.object({ page: z.string(), regex: z.string() }));
const manifestSchema = z.object({ staticRoutes: routeList, dynamicRoutes: routeList });

/** Next would answer an unknown endpoint with a page, a wrong method with nothing, and a malformed address with an internal error. */
function withKnownPaths(handle: Handler): Handler {
  const { staticRoutes, dynamicRoutes } = manifestSchema.parse(readBuilt("routes-manifest.json"));
  const methodsOf = z.record(z.string(), z.array(z.string())).parse(readBuilt("api-methods.json"));
  const routes = [...staticRoutes, ...dynamicRoutes].map(({ page, regex }) => ({
    pattern: new RegExp(regex),
    methods: (methodsOf[page] ?? []).flatMap((method) => (method === "GET" ? [method, "HEAD"] : method)),
  }));
  return async (request, response) => {
    const [path = ""] = (request.url ?? "").split("?", 1);
    if (!isDecodable(path)) throw invalid("The address has a % that does not encode text.");
    if (!path.startsWith("/api/")) return handle(request, response);
    const { methods } = routes.find(({ pattern }) => pattern.test(path)) ?? {};
    if (!methods) throw notFound("There is no such endpoint. /api/v1/openapi.json lists them all.");
    if ([...methods, "OPTIONS"].includes(request.method ?? "")) return handle(request, response);
    response.setHeader("allow", methods.join(", "));
    throw new ApiError(
      describeProblem("wrong_method", `This endpoint takes ${listed(methods, "or")}, not ${request.method}.`),
    );
  };
}

function isDecodable(path: string): boolean {
  try {
    return Boolean(decodeURIComponent(path));
  } catch {
    return false;
  }
}

function readBuilt(name: string): Record<string, unknown> {
  const path = join(PACKAGE_ROOT, ".next", name);
  if (!existsSync(path)) throw invalid("The dashboard is not built. Run `npm run build` first.");
  return JSON.parse(readFileSync(path, "utf8"));
}
