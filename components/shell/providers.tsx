"use client";

import { Tooltip } from "@base-ui/react/tooltip";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { type ReactElement, type ReactNode, useState } from "react";
import { Toaster } from "sonner";
import { useDoubleClickGuard } from "@/components/ui/use-double-click-guard";
import { RefreshProvider } from "./refresh";

const TOAST = {
  toast: "popup flex w-full items-center gap-2.5 px-3.5 py-3 font-sans text-sm",
  content: "wrap-anywhere min-w-0 flex-1",
  title: "font-medium",
  description: "text-muted text-xs",
  actionButton: "h-7 shrink-0 rounded-md border border-line-strong px-2 font-medium text-xs hover:bg-hover",
  success: "[&_svg]:text-clean",
  error: "[&_svg]:text-critical",
};

export function Providers({ children }: { children: ReactNode }): ReactElement {
  useDoubleClickGuard();
  const [queries] = useState(
    () =>
      new QueryClient({
        defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
      }),
  );
  return (
    <QueryClientProvider client={queries}>
      <NuqsAdapter>
        <Tooltip.Provider delay={400}>
          <RefreshProvider>{children}</RefreshProvider>
        </Tooltip.Provider>
      </NuqsAdapter>
      <Toaster position="bottom-center" className="print:hidden" toastOptions={{ unstyled: true, classNames: TOAST }} />
    </QueryClientProvider>
  );
}
