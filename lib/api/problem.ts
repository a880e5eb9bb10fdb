import { type Fault, LazaretError } from "@/lib/errors";

const USER_FAULTS: readonly Fault[] = ["invalid", "not_found", "refused", "too_large"];

const KINDS = {
  invalid: { status: 400, title: "Invalid input" },
  unauthenticated: { status: 401, title: "Not signed in" },
  forbidden: { status: 403, title: "Not allowed" },
  not_found: { status: 404, title: "Not found" },
  wrong_method: { status: 405, title: "Method not allowed" },
  refused: { status: 409, title: "Refused" },
  too_large: { status: 413, title: "Too large" },
  throttled: { status: 429, title: "Too many requests" },
  internal: { status: 500, title: "Internal error" },
  unavailable: { status: 503, title: "Unavailable" },
} satisfies Record<Fault, unknown> & Record<string, { status: number; title: string }>;
export type ProblemKind = keyof typeof KINDS;

export const PROBLEM_KINDS = Object.keys(KINDS) as ProblemKind[];

const TYPE = "urn:lazaret:";

/** An error as RFC 9457 has it. */
export interface Problem {
  type: string;
  title: string;
  status: number;
  detail: string;
  fault: ProblemKind;
  details: Record<string, unknown>;
}

/** A problem, thrown. Its message is a sentence to show as it is. */
export class ApiError extends Error {
  override readonly name = "ApiError";

  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

/** By name, because the server and Next's bundle each hold a copy of the class. */
export const isApiError = (error: unknown): error is ApiError => error instanceof Error && error.name === "ApiError";

/** Nothing is wrong with the request, and a later try may work. */
export const unavailable = (message: string): ApiError => new ApiError(describeProblem("unavailable", message));

/** The error that a problem from another process began as. */
export function errorOf(problem: Problem): Error {
  const fault = USER_FAULTS.find((known) => known === problem.fault);
  return fault ? new LazaretError(fault, problem.detail, problem.details) : new ApiError(problem);
}

export function describeProblem(fault: ProblemKind, detail: string, details: Problem["details"] = {}): Problem {
  return { type: TYPE + fault, ...KINDS[fault], detail, fault, details };
}

export function problemResponse(problem: Problem): Response {
  const headers = new Headers({ "content-type": "application/problem+json", "cache-control": "no-store" });
  if (problem.fault === "unauthenticated") headers.set("www-authenticate", "Bearer");
  if (problem.fault === "unavailable") headers.set("retry-after", "30");
  return Response.json(problem, { status: problem.status, headers });
}

export const problem = (...what: Parameters<typeof describeProblem>): Response =>
  problemResponse(describeProblem(...what));

/** The problem in a failed response, also when a proxy answered in Lazaret's place. */
export async function readProblem(status: number, body: Promise<unknown>): Promise<Problem> {
  const sent = (await body.catch(() => null)) as Problem | null;
  if (sent && PROBLEM_KINDS.some((kind) => sent.type === TYPE + kind)) return sent;
  const fault = status === 413 ? "too_large" : status === 404 ? "not_found" : "unavailable";
  return {
    ...describeProblem(fault, `The server, or a proxy in front of it, answered with status ${status}.`),
    status,
  };
}
