import { columnsOf, quarantines } from "@/lib/checks/registry";
import type { Check, Contract } from "./contract";

/** The `unique` check that makes `key` the identity of a record: it holds rows back and covers exactly the key. */
export function findKeyCheck({ key, checks }: Contract): Check | undefined {
  return checks.find((check) => {
    if (check.kind !== "unique" || check.where || !quarantines(check)) return false;
    const columns = columnsOf(check);
    return columns.every((name) => key.includes(name)) && key.every((name) => columns.includes(name));
  });
}

/** The columns that identify a record. Empty if all of a row's values do. */
export const getKeyColumns = (contract: Contract): string[] => (findKeyCheck(contract) ? contract.key : []);
