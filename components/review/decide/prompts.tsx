import { type ReactNode, useLayoutEffect } from "react";
import { Help } from "../commands/help";
import { Palette } from "../commands/palette";
import { ImportCorrections } from "../corrections/import-corrections";
import { idOf } from "../rows";
import { useReview } from "../state/use-review";
import { BulkFix } from "./bulk-fix";
import { CellEditor } from "./cell-editor";
import { RecordEditor } from "./record-editor";
import { VerdictPrompt } from "./verdict-prompt";
import { WaitPrompt } from "./wait-prompt";

/** The open prompt. With none, the grid has the focus. */
export function Prompts(): ReactNode {
  const { prompt, grid } = useReview();
  const isOpen = prompt !== null;
  useLayoutEffect(() => {
    if (!isOpen) grid.current?.focus({ preventScroll: true });
  }, [isOpen, grid]);

  // One prompt can replace another, and must not inherit what was typed there.
  const key = JSON.stringify(prompt?.draft);
  switch (prompt?.kind) {
    case "verdict":
      return <VerdictPrompt key={prompt.verdict.action + key} prompt={prompt} />;
    case "cell":
      return <CellEditor key={idOf(prompt.row) + prompt.column + key} prompt={prompt} />;
    case "record":
      return <RecordEditor key={idOf(prompt.row) + key} prompt={prompt} />;
    case "bulk-fix":
      return <BulkFix key={key} prompt={prompt} />;
    case "wait":
      return <WaitPrompt prompt={prompt} />;
    case "corrections":
      return <ImportCorrections />;
    case "palette":
      return <Palette />;
    case "help":
      return <Help />;
    default:
      return null;
  }
}
