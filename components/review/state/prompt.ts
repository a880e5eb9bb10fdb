import type { Keep } from "@/lib/triage/decision-schema";
import type { CausePart, ReviewRow } from "@/lib/triage/review/review-schema";
import type { EditDraft } from "../decide/edit-draft";
import type { Target } from "./target";

/** What was typed into a prompt, kept so that a refused decision can be opened again as it was. */
export interface Draft {
  reason?: string;
  value?: string;
  values?: string[];
  edit?: EditDraft;
}

/** The server refused a decision because its rows had changed. `message` reports the changes up to `asOf`. */
export interface Refusal {
  message: string;
  asOf: number;
  /** The selection as the server found it. */
  count?: number;
  checksum?: number;
}

export type Verdict = { action: "release" | "reject" } | ({ action: "keep" } & Omit<Keep, "selection">);

/** What has the keyboard, if the grid does not. */
export type Prompt = { draft?: Draft; refusal?: Refusal } & (
  | { kind: "verdict"; target: Target; verdict: Verdict }
  | { kind: "cell"; row: ReviewRow; asOf: number; column: string; value: string | null }
  | { kind: "record"; row: ReviewRow; asOf: number }
  | { kind: "bulk-fix"; target: Target; column?: string; suggested?: boolean }
  | { kind: "wait"; cause: CausePart }
  | { kind: "palette" | "help" | "corrections" }
);

export type PromptOf<Kind> = Extract<Prompt, { kind: Kind }>;
