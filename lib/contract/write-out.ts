import { basename, join } from "node:path";
import { isMap, parseDocument } from "yaml";
import { distinctNames } from "@/lib/sql/quote";
import { publishFile, publishText } from "@/lib/workspace/publish-file";
import type { Workspace } from "@/lib/workspace/workspace";
import { exportOdcs } from "./odcs/export";
import { type ContractVersion, referencePath } from "./version";

export const CONTRACT_FORMATS = ["lazaret", "odcs"] as const;
export type ContractFormat = (typeof CONTRACT_FORMATS)[number];

export const contractIn = (format: ContractFormat, version: ContractVersion): string =>
  format === "odcs" ? exportOdcs(version) : version.text;

const contractFileName = (format: ContractFormat): string =>
  format === "odcs" ? "contract.odcs.yaml" : "contract.yaml";

/** A path in a contract may be anyone's text. One that could leave the folder, or hide in it, keeps only its name. */
const inside = (file: string): string =>
  /^([\p{L}\p{N}_][\p{L}\p{N}_. -]*\/)*[\p{L}\p{N}_][\p{L}\p{N}_. -]*$/u.test(file)
    ? file
    : basename(file).replace(/^\W|[^\w. -]/g, "_") || "_";

/** Writes a contract with its references and runbook, so that the folder serves `check --contract` as it is. */
export async function writeContractFolder(
  workspace: Workspace,
  version: ContractVersion,
  format: ContractFormat,
  folder: string,
): Promise<string[]> {
  const { contract, references, runbook } = version;
  const document = parseDocument(version.text, { merge: true });
  const written = [contractFileName(format)];
  const placed = new Map<string, string>();
  let isEdited = false;
  const place = (path: string[], file: string | null, content: string): string => {
    const wanted = inside(file ?? "runbook.md");
    const isShared = placed.get(wanted) === content;
    const name = isShared ? wanted : freeName(wanted, written);
    if (name !== file) document.setIn(path, name);
    isEdited ||= name !== file;
    placed.set(name, content);
    if (!isShared) written.push(name);
    return join(folder, name);
  };

  for (const [name, stored] of Object.entries(references)) {
    if (contract.references[name]?.table !== undefined) continue;
    const path = ["references", name, ...(isMap(document.getIn(["references", name])) ? ["file"] : [])];
    await publishFile(
      referencePath(workspace, stored),
      place(path, contract.references[name]?.file ?? stored.name, stored.sha256),
    );
  }
  if (runbook !== null) await publishText(runbook, place(["runbook"], contract.runbook, runbook));
  const text = isEdited ? document.toString({ lineWidth: 0 }) : version.text;
  await publishText(contractIn(format, { ...version, text }), join(folder, contractFileName(format)));
  return written.map((name) => join(folder, name));
}

/** The ending says how a file is read, so a number goes before it. */
function freeName(wanted: string, taken: string[]): string {
  const ending = /(\.[^./]+)*$/.exec(wanted)?.[0] ?? "";
  const stems = taken.filter((name) => name.endsWith(ending)).map((name) => name.slice(0, name.length - ending.length));
  return distinctNames([wanted.slice(0, wanted.length - ending.length)], stems)[0] + ending;
}
