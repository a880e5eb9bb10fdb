import { foldedName } from "@/lib/column-names";
import type { Column } from "@/lib/contract/contract";
import { type Member, membersOf } from "./json-records";

/** How many levels of objects a draft expands. */
const MAX_DRAFT_DEPTH = 4;

/** Expands the objects that have a declared key, such as `customer` for `customer.city`, into columns. */
export class NestedKeys {
  private readonly declaredNames: Set<string>;
  private readonly declaredParents = new Set<string>();
  /** The paths that were expanded in at least one record. */
  readonly expandedPaths = new Set<string>();

  constructor(
    private readonly columns: readonly Column[],
    private readonly expandsAll: boolean,
  ) {
    this.declaredNames = new Set(columns.map(({ name }) => foldedName(name)));
    for (const { name } of columns) {
      for (const { index } of name.matchAll(/\./g)) this.declaredParents.add(foldedName(name.slice(0, index)));
    }
  }

  /** An expanded object's own member is kept only if it is declared too. */
  expandMembers(members: Member[], depth = 0): Member[] {
    if (!this.expandsAll && this.declaredParents.size === 0) return members;
    return members.flatMap((member) => {
      const isObject = member.isNested && member.text.startsWith("{");
      const isExpandable = this.expandsAll
        ? isObject && depth < MAX_DRAFT_DEPTH
        : (isObject || member.text === "") && this.declaredParents.has(foldedName(member.key));
      const prefix = `${member.key}.`;
      // A key that is written with a dot takes precedence.
      if (!isExpandable || members.some(({ key }) => key.startsWith(prefix))) return [member];
      this.expandedPaths.add(member.key);
      const children = (membersOf(member.text) ?? []).map((child) => ({ ...child, key: prefix + child.key }));
      const expanded = this.expandMembers(children, depth + 1);
      return this.declaredNames.has(foldedName(member.key)) ? [member, ...expanded] : expanded;
    });
  }

  /** The declared columns under a parent that is null or empty in every record. They are missing values. */
  listEmptyColumns(keys: readonly string[]): string[] {
    const foldedKeys = keys.map(foldedName);
    const emptyPrefixes = [...this.expandedPaths]
      .map((path) => foldedName(`${path}.`))
      .filter((prefix) => !foldedKeys.some((key) => key.startsWith(prefix)));
    return this.columns
      .map(({ name }) => name)
      .filter((name) => emptyPrefixes.some((prefix) => foldedName(name).startsWith(prefix)));
  }

  /** Whether `key` only holds the nulls of an object that other records expand. */
  isUndeclaredParent(key: string): boolean {
    return this.expandedPaths.has(key) && !this.declaredNames.has(foldedName(key));
  }
}
