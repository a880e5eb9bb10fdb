import { foldedName } from "@/lib/column-names";
import { invalid } from "@/lib/errors";
import type { Reading } from "@/lib/intake/reading";

/** Throws if the file is an export of quarantined rows, which as a new run would deliver its records a second time. */
export function assertNotExport(fileName: string, { columns }: Reading): void {
  const undeclaredNames = columns.filter(({ source }) => source === "extra").map(({ name }) => foldedName(name));
  if (undeclaredNames.includes("_failures") && undeclaredNames.includes("_details")) {
    throw invalid(
      `${fileName} is an export of quarantined rows: it has the columns _failures and _details. Apply it with "lazaret fix RUN --from FILE", or with Import corrections in Review. If these columns are data, declare them in the contract.`,
    );
  }
}
