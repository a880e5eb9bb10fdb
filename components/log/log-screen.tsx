import { Download, ScrollText, SearchX } from "lucide-react";
import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { Button } from "@/components/ui/button";
import { Menu, MenuLink } from "@/components/ui/menu";
import { Page, PageHeader } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { Card } from "@/components/ui/section";
import { EmptyState } from "@/components/ui/states";
import { apiUrl } from "@/lib/api/routes";
import type { LogChoices, LogFilter, LogLine } from "@/lib/log/log-schema";
import { LOG_COLUMNS, LogEntry } from "./log-entry";
import { LogFilters } from "./log-filters";

interface LogScreenProps {
  filter: LogFilter;
  choices: LogChoices;
  lines: LogLine[];
  isFirstPage: boolean;
  /** The last entry of this page, if older ones follow. */
  olderThan: number | undefined;
}

export function LogScreen({ filter, choices, lines, isFirstPage, olderThan }: LogScreenProps): ReactElement {
  return (
    <Page>
      <PageHeader
        title={filter.run ? `Log of run ${filter.run}` : "Log"}
        description="Every run, decision, contract change and delivery. Entries are only ever added."
        actions={
          <Menu
            trigger={
              <Button disabled={lines.length === 0}>
                <Download /> Export
              </Button>
            }
          >
            <MenuLink download href={apiUrl("GET /log/export", { query: { ...filter, format: "csv" } })}>
              CSV, for a spreadsheet
            </MenuLink>
            <MenuLink download href={apiUrl("GET /log/export", { query: { ...filter, format: "jsonl" } })}>
              JSON Lines, exact
            </MenuLink>
          </Menu>
        }
      />
      {choices.action.length > 0 && <LogFilters filter={filter} choices={choices} />}
      <Card>
        {choices.action.length === 0 ? (
          <EmptyState icon={<ScrollText />} title="Nothing has happened yet">
            The first file that is checked starts the log.
          </EmptyState>
        ) : lines.length === 0 ? (
          <EmptyState icon={<SearchX />} title="No entry matches">
            Widen the dates or clear a filter.
          </EmptyState>
        ) : (
          <>
            <div
              aria-hidden
              className={`${LOG_COLUMNS} h-9 items-center border-b font-medium text-faint text-xs max-lg:hidden`}
            >
              {["When", "Who", "Action", "Dataset and run", "Step and reason"].map((heading) => (
                <span key={heading}>{heading}</span>
              ))}
            </div>
            <ol aria-label="Entries" className="divide-y">
              {lines.map((line) => (
                <LogEntry key={line.seq} line={line} />
              ))}
            </ol>
          </>
        )}
      </Card>
      <Pager
        newest={isFirstPage ? undefined : links.log(filter)}
        older={olderThan ? links.log({ ...filter, before: olderThan }) : undefined}
      />
    </Page>
  );
}
