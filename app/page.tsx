import type { ReactElement } from "react";
import { AlertTrouble } from "@/components/alerts/alert-trouble";
import { HomeScreen } from "@/components/home/home-screen";
import { LivePage } from "@/components/shell/live-page";
import { describeFailingChannels } from "@/lib/incident/alerts/channels";
import { listIncidents } from "@/lib/incident/incidents";
import { datasetOverviews } from "@/lib/run/overview";
import { listReports } from "@/lib/run/report";
import { ledgerHead } from "@/lib/workspace/ledger";
import { currentCaller, currentWorkspace } from "./current";

export default async function HomePage(): Promise<ReactElement> {
  const workspace = await currentWorkspace();
  return (
    <>
      <LivePage head={ledgerHead(workspace)} />
      <HomeScreen
        datasets={datasetOverviews(workspace)}
        incidents={listIncidents(workspace, { unresolved: true })}
        latest={listReports(workspace, { limit: 8 })}
      >
        <AlertTrouble messages={describeFailingChannels(workspace, await currentCaller())} />
      </HomeScreen>
    </>
  );
}
