import { expect, test } from "vitest";
import { fileLoader } from "@/test/load-file";

const { load, refusal } = fileLoader();

/** Written by pyarrow, because DuckDB writes neither INT96 nor a precision above 38. */
const FIXTURES = {
  // `at` is 2026-08-14 01:00 UTC and `day` is 2026-08-14 00:00 UTC.
  int96:
    "UEFSMRUAFSQVJCwVAhUAFQYVBhwAAAACAAAAAgEAoLgwRgMAAFOOJQAVABUkFSQsFQIVABUGFQYcAAAAAgAAAAIBAAAAAAAAAABTjiUAFQQZPDUAGAZzY2hlbWEVBAAVBiUCGAJhdAAVBiUCGANkYXkAFgIZHBksJgAcFQYZJQYAGRgCYXQVABYCFkoWSiYISRwVABUAFQIAPCkGGSYAAgAAACYAHBUGGSUGABkYA2RheRUAFgIWShZKJlJJHBUAFQAVAgA8KQYZJgACAAAAFpQBFgImCBaUAQAoIHBhcnF1ZXQtY3BwLWFycm93IHZlcnNpb24gMjUuMC4xGSwcAAAcAAAAtwAAAFBBUjE=",
  wideDecimal:
    "UEFSMRUAFTYVNiwVAhUAFQYVBhwAAAACAAAAAgEAAAAAAAAAAAAAAAAAACAAAAAAAAEVBBksNQAYBnNjaGVtYRUCABUOFSoVAhgGYW1vdW50JQoVBBVkLFwVBBVkAAAAFgIZHBkcJgAcFQ4ZJQYAGRgGYW1vdW50FQAWAhZcFlwmCEkcFQAVABUCADwpBhkmAAIAAAAWXBYCJggWXAAoIHBhcnF1ZXQtY3BwLWFycm93IHZlcnNpb24gMjUuMC4xGRwcAAAAlAAAAFBBUjE=",
  nestedWideDecimal:
    "UEFSMRUAFUIVQiwVAhUAFQYVBhwAAAACAAAAAgACAAAAAgMAAAAAAAAAAAAAAAAAACAAAAAAAAEVBBlMNQAYBnNjaGVtYRUCADUCGAZhbW91bnQVAhUGTDwAAAA1BBgEbGlzdBUCABUOFSoVAhgHZWxlbWVudCUKFQQVZCxcFQQVZAAAABYCGRwZHCYAHBUOGSUGABk4BmFtb3VudARsaXN0B2VsZW1lbnQVABYCFmgWaCYISRwVABUAFQIAPCkmAgAZRgAAAAIAAAAWaBYCJggWaAAoIHBhcnF1ZXQtY3BwLWFycm93IHZlcnNpb24gMjUuMC4xGRwcAAAAxAAAAFBBUjE=",
};

const decodeFixture = (name) => Buffer.from(FIXTURES[name], "base64");

test.each(["UTC", "America/New_York", "Asia/Tokyo"])("INT96 is UTC under the time zone %s", async (timezone) => {
  const { values } = await load(decodeFixture("int96"), { at: "timestamp", day: "date" }, { timezone });
  expect(values).toEqual([["2026-08-14T01:00:00Z", "2026-08-14"]]);
});

test.each(["wideDecimal", "nestedWideDecimal"])("%s is refused with its column and precision", async (name) => {
  expect((await refusal(decodeFixture(name), { amount: "string" })).message).toMatch(/column amount .* precision 50/);
});

test("an unsupported codec is not reported as damage", async () => {
  const file = decodeFixture("int96");
  // In the Thrift footer the codec follows the column's path. 6 is the zigzag encoding of LZO.
  file[file.lastIndexOf("at\x15\x00") + 3] = 6;
  const { message } = await refusal(file, { at: "timestamp" });
  expect(message).toMatch(/does not support.*LZO/);
  expect(message).not.toMatch(/damaged/);
});

test("a file with an encrypted footer is refused as encrypted", async () => {
  expect((await refusal("PARE\x10\0\0\0PARE", {})).message).toMatch(/encrypted Parquet/);
});
