import type { JobStatus } from "@/lib/api/job-status";
import { readProblem } from "@/lib/api/problem";
import { apiUrl, type InputOf, methodOf, type OutputOf, type Route } from "@/lib/api/routes";
import { ApiError, api, newIdempotencyKey, unreachable } from "./client";

export interface UploadProgress extends Omit<JobStatus, "stage"> {
  stage: "uploading" | JobStatus["stage"];
}

interface Options {
  body: Blob;
  /** Cancels the upload. */
  signal?: AbortSignal;
  onProgress?(progress: UploadProgress): void;
}

const POLL_MILLISECONDS = 300;

/** Like `api`, for a route that takes a file. Through XMLHttpRequest, since `fetch` tells nothing of an upload's progress. */
export async function upload<Name extends Route>(route: Name, input: InputOf<Name> & Options): Promise<OutputOf<Name>> {
  const { body, signal, onProgress } = input;
  signal?.throwIfAborted();
  const request = new XMLHttpRequest();
  request.open(methodOf(route), apiUrl(route, input));
  request.setRequestHeader("content-type", "application/octet-stream");
  request.responseType = "json";

  request.upload.onprogress = ({ loaded, total }) =>
    onProgress?.({ stage: "uploading", share: total > 0 ? loaded / total : null, text: "Uploading" });

  const abort = (): void => request.abort();
  signal?.addEventListener("abort", abort);
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(body);
  });
  signal?.removeEventListener("abort", abort);

  signal?.throwIfAborted();
  if (request.status === 0) throw unreachable();
  if (request.status !== 200) throw new ApiError(await readProblem(request.status, Promise.resolve(request.response)));
  return request.response;
}

/** Tells `onProgress` how the job is doing that `start` begins under the given name. */
export async function following<Result>(
  onProgress: (progress: UploadProgress) => void,
  start: (job: string) => Promise<Result>,
): Promise<Result> {
  const job = newIdempotencyKey();
  let ended = false;
  async function poll(): Promise<void> {
    const status = ended ? null : await api("GET /jobs/{job}", { params: { job } }).catch(() => null);
    if (ended) return;
    if (status) onProgress(status);
    setTimeout(poll, POLL_MILLISECONDS);
  }
  setTimeout(poll, POLL_MILLISECONDS);
  return start(job).finally(() => {
    ended = true;
  });
}
