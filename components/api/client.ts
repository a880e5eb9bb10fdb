import { type DataTag, queryOptions, type UseQueryOptions } from "@tanstack/react-query";
import { ApiError, readProblem, unavailable } from "@/lib/api/problem";
import { apiUrl, type InputOf, methodOf, type OutputOf, type Route } from "@/lib/api/routes";

export { ApiError };

export const unreachable = (): ApiError =>
  unavailable("The server cannot be reached. Check the connection and try again.");

interface Options {
  signal?: AbortSignal;
  /** Keep it for a retry of the same action, which then happens once. */
  idempotencyKey?: string;
  headers?: Record<string, string>;
  /** It is sent even if the page closes. */
  keepalive?: boolean;
}

type Arguments<Input> = Record<never, never> extends Input ? [input?: Input] : [input: Input];

/** Calls an endpoint: `api("GET /runs/{run}", { params: { run } })`. Throws an `ApiError`. */
export async function api<Name extends Route>(
  route: Name,
  ...[input]: Arguments<InputOf<Name> & Options>
): Promise<OutputOf<Name>> {
  const { body, signal, idempotencyKey, headers, keepalive } = (input ?? {}) as Options & { body?: unknown };
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(apiUrl(route, input), {
    method: methodOf(route),
    headers: {
      ...headers,
      ...(isJson && { "content-type": "application/json" }),
      ...(idempotencyKey && { "idempotency-key": idempotencyKey }),
    },
    body: isJson ? JSON.stringify(body) : body,
    signal,
    keepalive,
  }).catch((error: unknown) => {
    throw signal?.aborted ? error : unreachable();
  });
  if (!response.ok) throw new ApiError(await readProblem(response.status, response.json()));
  return response.json();
}

type Key = readonly [Route, unknown];
type QueryOptions<Data> = UseQueryOptions<Data, Error, Data, Key> & { queryKey: DataTag<Key, Data, Error> };

/** For TanStack Query: `useQuery(apiQuery("GET /runs/{run}", { params: { run } }))`. The key is `[route, input]`. */
export function apiQuery<Name extends Route>(
  route: Name,
  ...[input]: Arguments<InputOf<Name>>
): QueryOptions<OutputOf<Name>> {
  const call = api as unknown as (route: Route, input: Options) => Promise<OutputOf<Name>>;
  return queryOptions({
    queryKey: [route, input ?? {}] as Key,
    queryFn: ({ signal }) => call(route, { ...input, signal }),
    retry: (failures, error) => failures < 2 && error instanceof ApiError && error.problem.fault === "unavailable",
  });
}

/** Not `crypto.randomUUID`, which a page served over plain HTTP on a LAN lacks. */
export const newIdempotencyKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");
