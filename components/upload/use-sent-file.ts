import { useEffect, useState } from "react";
import { ApiError, api } from "@/components/api/client";
import { following, type UploadProgress, upload } from "@/components/api/upload";
import { JOB_HEADER } from "@/lib/api/job-status";

export interface Call {
  signal: AbortSignal;
  onProgress(progress: UploadProgress): void;
}

/** Makes a request that names a kept file, with `options` in place of its bytes. */
type Ask<Result> = (
  id: string,
  options: { body: Blob; signal: AbortSignal; headers: Record<string, string> },
) => Promise<Result>;

type WithSent = <Result>(file: File, call: Call, ask: Ask<Result>) => Promise<Result>;

/** A file crosses the network once, however many drafts, readings and checks it takes. It is erased with the dialog. */
export function useSentFile(): WithSent {
  const [sent] = useState(() => new Map<File, string>());
  useEffect(() => {
    function erase(): void {
      for (const id of sent.values())
        api("DELETE /uploads/{upload}", { params: { upload: id }, keepalive: true }).catch(() => {});
      sent.clear();
    }
    window.addEventListener("pagehide", erase);
    return () => {
      window.removeEventListener("pagehide", erase);
      erase();
    };
  }, [sent]);

  return async function withSent<Result>(file: File, call: Call, ask: Ask<Result>): Promise<Result> {
    const earlier = sent.get(file);
    const id = earlier ?? (await upload("POST /uploads", { body: file, ...call })).upload;
    sent.set(file, id);
    call.onProgress({ stage: "running", share: null, text: "Starting" });
    return following(call.onProgress, (job) =>
      ask(id, { body: new Blob(), signal: call.signal, headers: { [JOB_HEADER]: job } }),
    ).catch((error: unknown) => {
      const hasExpired = earlier && error instanceof ApiError && error.problem.details.upload === id;
      if (!hasExpired) throw error;
      sent.delete(file);
      return withSent(file, call, ask);
    });
  };
}
