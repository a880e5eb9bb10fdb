import type { ReactElement, ReactNode } from "react";
import { Only } from "@/components/access/caller";
import { RunTable } from "@/components/dataset/run-table";
import { links } from "@/components/shell/links";
import { Link } from "@/components/ui/link";
import { Page, PageHeader } from "@/components/ui/page";
import { Card, Section } from "@/components/ui/section";
import { CheckFileButton } from "@/components/upload/check-file";
import type { Incident } from "@/lib/incident/incident-schema";
import type { DatasetOverview } from "@/lib/run/overview";
import type { Report } from "@/lib/run/report-schema";
import { counted } from "@/lib/words";
import { DatasetList } from "./dataset-list";
import { OpenIncidents } from "./open-incidents";
import { Welcome } from "./welcome";

const unbroken = (sentence: string): string => sentence.replace(" ", "\u00a0");

/** Review shows one dataset at a time, so a total over several leads to the list of its parts. */
function Waiting({ datasets }: { datasets: DatasetOverview[] }): ReactNode {
  const waiting = datasets.filter(({ open }) => open > 0);
  const open = waiting.reduce((rows, dataset) => rows + dataset.open, 0);
  if (!waiting[0]) return "No rows are waiting.";
  return (
    <>
      <Link href={waiting.length === 1 ? links.datasetReview(waiting[0].dataset) : "#datasets"} className="link">
        {unbroken(counted(open, "row"))}
      </Link>{" "}
      {open === 1 ? "is" : "are"} waiting for a decision.
    </>
  );
}

function troubles(datasets: DatasetOverview[], incidents: Incident[]): string {
  const blocked = datasets.filter((dataset) => dataset.blocked).length;
  const late = datasets.filter((dataset) => dataset.late).length;
  const unreadable = incidents.filter(({ subject }) => subject === "file_unreadable").length;
  return [
    blocked > 0 && `${counted(blocked, "dataset is", "datasets are")} blocked.`,
    unreadable > 0 && `${counted(unreadable, "file")} could not be read.`,
    late > 0 && `${counted(late, "file is", "files are")} late.`,
  ]
    .flatMap((sentence) => (sentence ? ` ${unbroken(sentence)}` : []))
    .join("");
}

interface HomeScreenProps {
  datasets: DatasetOverview[];
  /** The unresolved ones, newest first. */
  incidents: Incident[];
  latest: Report[];
  /** Warnings, under the headline. */
  children?: ReactNode;
}

export function HomeScreen({ datasets, incidents, latest, children }: HomeScreenProps): ReactElement {
  if (datasets.length === 0) {
    return (
      <Page>
        <Welcome />
      </Page>
    );
  }
  return (
    <Page>
      <PageHeader
        title={
          <>
            <Waiting datasets={datasets} />
            {troubles(datasets, incidents)}
          </>
        }
        description={
          <>
            {counted(datasets.length, "dataset")}, worst first.{" "}
            <Only for="reviewer">
              <span className="pointer-coarse:hidden">Drop a file anywhere to check it.</span>
            </Only>
          </>
        }
        actions={<CheckFileButton variant="primary" />}
      />
      {children}
      <DatasetList datasets={datasets} />
      {incidents.length > 0 && <OpenIncidents incidents={incidents} />}
      {latest.length > 1 && (
        <Section title="Latest runs">
          <Card>
            <RunTable reports={latest} withDataset />
          </Card>
        </Section>
      )}
    </Page>
  );
}
