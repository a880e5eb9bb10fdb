import type { ReactElement } from "react";
import { Time } from "@/components/ui/time";
import type { Origin } from "@/lib/triage/decision-schema";
import { describeOriginAction } from "@/lib/triage/origin-text";
import { counted } from "@/lib/words";

const MAX_EXPANDED_ORIGINS = 5;

/** The original decisions of a carry. Those past `MAX_EXPANDED_ORIGINS` are collapsed. */
export function OriginList({ origins }: { origins: (Origin & { count?: number })[] }): ReactElement | null {
  if (origins.length === 0) return null;
  const items = origins.map((origin) => (
    <li key={origin.decision} title={origin.decision}>
      <b className="font-medium text-ink">{origin.actor}</b> {describeOriginAction(origin)}:{" "}
      <span className="text-ink">“{origin.reason}”</span> <Time at={origin.at} as="absolute" className="text-faint" />
    </li>
  ));
  const collapsedItems = items.slice(MAX_EXPANDED_ORIGINS);
  return (
    <div className="wrap-anywhere my-0.5 border-line border-l-2 pl-2 text-muted text-xs">
      <ul aria-label="Original decisions">{items.slice(0, MAX_EXPANDED_ORIGINS)}</ul>
      {collapsedItems.length > 0 && (
        <details>
          <summary className="cursor-pointer">{counted(collapsedItems.length, "more decision")}</summary>
          <ul>{collapsedItems}</ul>
        </details>
      )}
    </div>
  );
}
