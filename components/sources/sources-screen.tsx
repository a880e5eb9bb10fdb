"use client";

import { useQuery } from "@tanstack/react-query";
import { Database, Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Card, Section } from "@/components/ui/section";
import { EmptyState, OutOfDate } from "@/components/ui/states";
import type { Source } from "@/lib/source/source-schema";
import { listed } from "@/lib/words";
import { type Choices, SourceForm } from "./source-form";
import { SourceLine } from "./source-line";
import { sourcesQuery } from "./use-source-change";

const EXAMPLE = `LAZARET_SOURCE_SHOP=postgres://reader:PASSWORD@db.example.org/shop
LAZARET_SOURCE_LAKE=trino://lazaret@trino.example.org:8080/iceberg`;

export function SourcesScreen({ sources: rendered, choices }: { sources: Source[]; choices: Choices }): ReactElement {
  const { data, error } = useQuery({
    ...sourcesQuery,
    // Progress does not move the ledger, so nothing else would tell this page.
    refetchInterval: ({ state }) => (state.data?.items.some(({ job }) => job) ? 500 : 5000),
  });
  const sources = data?.items ?? rendered;
  const [adding, setAdding] = useState(false);
  const { connections, datasets } = choices;
  const lacking =
    connections.length === 0
      ? "First give the server a connection, as below."
      : datasets.length === 0 && "First make a dataset: its contract is what a table is checked against.";
  return (
    <>
      <Section
        title="Sources"
        note="Tables in Postgres or Trino, checked on a schedule or when you ask."
        actions={
          <Button variant="primary" disabled={Boolean(lacking)} onClick={() => setAdding(true)}>
            <Plus /> Add a source
          </Button>
        }
      >
        <OutOfDate error={error} />
        <Card>
          {sources.length === 0 ? (
            <EmptyState icon={<Database />} title="No table is checked yet">
              {lacking || "Add one, and it gets the same report, review and deliveries as a file."}
            </EmptyState>
          ) : (
            <ul aria-label="Sources" className="divide-y">
              {sources.map((source) => (
                <SourceLine key={source.source} source={source} choices={choices} />
              ))}
            </ul>
          )}
        </Card>
        {adding && <SourceForm choices={choices} onClose={() => setAdding(false)} />}
      </Section>
      <Section title="Connections" note={connections.length > 0 ? listed(connections) : "None yet."}>
        <p className="text-muted">
          Whoever runs the server defines each in its environment, so no password passes through the browser or is
          stored.
        </p>
        <CodeBlock>{EXAMPLE}</CodeBlock>
      </Section>
    </>
  );
}
