"use client";

import type { ReactElement } from "react";
import { ErrorState } from "@/components/ui/states";

export function PageError({ error, retry }: { error: { digest?: string }; retry: () => void }): ReactElement {
  const message = error.digest
    ? `Something went wrong on the server. Its log has the details under ${error.digest}.`
    : "Check that the server is running. If it has just been upgraded, reload the page.";
  return <ErrorState title="This page could not be shown" message={message} onRetry={retry} />;
}
