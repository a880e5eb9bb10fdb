import { sendWaiting } from "@/lib/incident/alerts/send";
import { Workspace } from "@/lib/workspace/workspace";

export default async function main([workspace = ""]: string[]): Promise<void> {
  await sendWaiting(Workspace.open(workspace), { patient: true });
  // Not waiting for idle connections to close.
  process.exit();
}
