import { expect, test } from "vitest";
import { nearChange } from "./near-change";

test("only a long shared start is cut, and never through a character", () => {
  expect(nearChange("birminghxm", "birmingham")).toEqual(["birminghxm", "birmingham"]);
  expect(nearChange("heart drugs that are caxxed", "heart drugs that are called")).toEqual([
    "…are caxxed",
    "…are called",
  ]);
  expect(nearChange(`${"🍵".repeat(20)} `, "🍵".repeat(20))).toEqual([`…${"🍵".repeat(6)} `, `…${"🍵".repeat(6)}`]);
  expect(nearChange(null, "a long value with nothing before it")).toEqual([
    null,
    "a long value with nothing before it",
  ]);
});
