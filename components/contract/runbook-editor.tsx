"use client";

import { BookOpen } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "@/components/ui/button";
import { CodeEditor } from "@/components/ui/code-editor";
import { Markdown } from "@/components/ui/lazy-markdown";
import { Card } from "@/components/ui/section";
import { EmptyState } from "@/components/ui/states";

interface RunbookEditorProps {
  markdown: string | null;
  /** The generated runbook, to start from. */
  generated: string;
  onChange?: (markdown: string | null) => void;
}

export function RunbookEditor({ markdown, generated, onChange }: RunbookEditorProps): ReactElement {
  if (markdown === null) {
    return (
      <Card>
        <EmptyState
          icon={<BookOpen />}
          title="The runbook is generated"
          action={onChange && <Button onClick={() => onChange(generated)}>Write your own</Button>}
        >
          It has the usual steps and an entry for each check. Write your own to name your team's steps, people and
          systems.
        </EmptyState>
      </Card>
    );
  }
  return (
    <div className="flex flex-col gap-2">
      <Card className="grid max-md:divide-y md:h-[calc(100dvh-20rem)] md:min-h-96 md:grid-cols-2 md:divide-x">
        <CodeEditor label="Runbook" language="markdown" value={markdown} onChange={onChange} />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
        <section aria-label="Preview" tabIndex={0} className="overflow-y-auto p-5 -outline-offset-2">
          <Markdown>{markdown}</Markdown>
        </section>
      </Card>
      <div className="flex flex-wrap items-center justify-between gap-2 text-faint text-xs">
        <p>
          Each <code>##</code> heading is a step that actions are logged against.
        </p>
        {onChange && (
          <Button variant="ghost" size="sm" onClick={() => onChange(null)}>
            Use the generated runbook
          </Button>
        )}
      </div>
    </div>
  );
}
