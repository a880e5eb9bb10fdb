import { counted } from "@/lib/words";
import type { DecisionAction, Origin } from "./decision-schema";

const PAST_TENSE: Partial<Record<DecisionAction, string>> = {
  release: "released",
  fix: "edited",
  reject: "rejected",
  keep: "settled the duplicates among",
  recheck: "rechecked",
  carry: "carried over the decisions on",
};

/** Such as "rejected 3 rows", or "rejected it" if `count` is undefined. */
export const describeOriginAction = ({ action, count }: Origin & { count?: number }): string =>
  count === undefined && action === "keep"
    ? "decided on it as a duplicate"
    : `${PAST_TENSE[action] ?? "decided"} ${count === undefined ? "it" : counted(count, "row")}`;

export const formatOrigin = (origin: Origin & { count?: number }): string =>
  `${origin.actor} ${describeOriginAction(origin)} at ${origin.at} ("${origin.reason}", decision ${origin.decision})`;
