import type { ReactElement } from "react";
import { currentWorkspace } from "@/app/current";
import { found, type RunRoute } from "@/app/found";
import { ReportScreen } from "@/components/report/report-screen";
import { getContract } from "@/lib/contract/version";
import { checkInsights } from "@/lib/run/check-insights";
import { loadRunRelations } from "@/lib/run/related-runs";
import { getReport } from "@/lib/run/report";

export default async function ReportPage({ params }: RunRoute): Promise<ReactElement> {
  const [workspace, { run }] = await Promise.all([currentWorkspace(), params]);
  const report = found(() => getReport(workspace, run));
  return (
    <ReportScreen
      report={report}
      relations={loadRunRelations(workspace, run)}
      insights={await checkInsights(workspace, run)}
      currentVersion={getContract(workspace, report.dataset).version}
    />
  );
}
