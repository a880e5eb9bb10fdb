"use client";

import { useQueryClient } from "@tanstack/react-query";
import { CloudOff, LogIn } from "lucide-react";
import { useOffline } from "next/offline";
import { type ReactElement, useEffect } from "react";
import { useTrouble } from "@/components/api/connection";
import { PATHS } from "@/lib/access/paths";

const STRIP = "border-b bg-open-soft px-4 py-1 text-center text-xs [&>svg]:mr-1.5 [&>svg]:inline [&>svg]:align-[-3px]";

/** A page that keeps itself up to date must say when it cannot, or old figures pass for new. */
export function ConnectionNote(): ReactElement {
  const queries = useQueryClient();
  const isOffline = useOffline();
  const trouble = useTrouble() ?? (isOffline ? "unreachable" : null);
  useEffect(() => {
    if (!trouble) void queries.refetchQueries({ type: "active", predicate: ({ state }) => state.status === "error" });
  }, [trouble, queries]);
  return (
    <aside aria-label="Connection" aria-live="polite" className="sticky top-0 z-20 shrink-0 print:hidden">
      {trouble === "unreachable" && (
        <p className={STRIP}>
          <CloudOff />
          <strong className="font-semibold">The server cannot be reached.</strong> This page may be out of date, and
          catches up by itself.
        </p>
      )}
      {trouble === "signed-out" && (
        <p className={STRIP}>
          <LogIn />
          <strong className="font-semibold">You are signed out.</strong>{" "}
          <a href={PATHS.signIn} target="_blank" rel="noopener" className="link">
            Sign in again in a new tab
          </a>
          , and this one keeps what you typed.
        </p>
      )}
    </aside>
  );
}
