import { ApiError } from "./client";

/** For a person at a form, a field's own sentence says it better than the one about "the request's body". */
export function formError(error: Error | null): string | undefined {
  const issues = error instanceof ApiError ? error.problem.details.issues : undefined;
  return (Array.isArray(issues) && issues[0]?.message) || error?.message;
}
