import clsx from "clsx";
import { CircleAlert, Inbox, RotateCw } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Button } from "./button";
import { Callout } from "./callout";

interface EmptyStateProps {
  icon?: ReactNode;
  title: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon = <Inbox />, title, action, children }: EmptyStateProps): ReactElement {
  return (
    <div className="m-auto flex max-w-md flex-col items-center px-6 py-12 text-center">
      <span className="mb-3.5 grid size-10 place-items-center rounded-xl border bg-surface text-muted shadow-card [&>svg]:size-4.5">
        {icon}
      </span>
      <p className="font-semibold text-base">{title}</p>
      {children && <div className="wrap-anywhere mt-1 text-balance text-muted">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

interface ErrorStateProps {
  title?: string;
  message: string;
  onRetry?: () => void;
}

export function ErrorState({ title = "This could not be loaded", message, onRetry }: ErrorStateProps): ReactElement {
  const retry = onRetry && (
    <Button onClick={onRetry}>
      <RotateCw /> Try again
    </Button>
  );
  return (
    <div role="alert" className="m-auto">
      <EmptyState icon={<CircleAlert className="text-critical" />} title={title} action={retry}>
        {message}
      </EmptyState>
    </div>
  );
}

/** Above a list that stays on screen although it could not be loaded again. */
export function OutOfDate({ error }: { error: Error | null }): ReactNode {
  return error && <Callout tone="open">This list may be out of date. {error.message}</Callout>;
}

export function Skeleton({ className }: { className?: string }): ReactElement {
  return <span className={clsx("block animate-pulse rounded-sm bg-hover", className)} />;
}

const LINE_WIDTHS = ["w-2/3", "w-11/12", "w-1/2", "w-4/5", "w-3/5", "w-5/6", "w-2/5", "w-3/4"];

/** It waits a moment before it shows, so that a quick answer causes no flicker. */
export function LoadingState({ label = "Loading", lines = 4 }: { label?: string; lines?: number }): ReactElement {
  return (
    <div role="status" aria-label={label} className="flex w-full animate-appear flex-col gap-4 p-4">
      {LINE_WIDTHS.slice(0, lines).map((width) => (
        <Skeleton key={width} className={clsx("h-3.5", width)} />
      ))}
    </div>
  );
}
