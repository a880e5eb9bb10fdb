"use client";

import { type ReactElement, useSyncExternalStore } from "react";
import { MINUTE } from "@/lib/time";
import { formatSpan } from "@/lib/words";

const TICK = 20_000;

function subscribe(notify: () => void): () => void {
  const timer = setInterval(notify, TICK);
  return () => clearInterval(timer);
}

const currentTick = (): number => Math.floor(Date.now() / TICK);

const local = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const localInFull = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeStyle: "long" });

const WORDINGS = {
  relative: (age: number): string => {
    if (Math.abs(age) < MINUTE) return "just now";
    return age > 0 ? `${formatSpan(age)} ago` : `in ${formatSpan(-age)}`;
  },
  age: (age: number): string => (age < MINUTE ? "under a minute" : formatSpan(age)),
};

interface TimeProps {
  at: string;
  /** "3 hours ago", "3 hours", or the date and time in the reader's zone. */
  as?: "relative" | "age" | "absolute";
  className?: string;
}

export function Time({ at, as = "relative", className }: TimeProps): ReactElement {
  const inBrowser = useSyncExternalStore(subscribe, currentTick, () => null) !== null;
  const date = new Date(at);
  // The server does not know the reader's zone, and paper has no "now".
  const utc = `${date.toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const absolute = inBrowser ? local.format(date) : utc;
  return (
    <time dateTime={at} title={inBrowser ? localInFull.format(date) : utc} className={className}>
      <span key={String(inBrowser)} suppressHydrationWarning className={as === "age" ? undefined : "print:hidden"}>
        {as === "absolute" ? absolute : WORDINGS[as](Date.now() - date.getTime())}
      </span>
      {as !== "age" && <span data-utc={utc} className="print:after:content-[attr(data-utc)]" />}
    </time>
  );
}
