import { invalid } from "./errors";

/** One slash suffices, as path libraries collapse `s3://` to `s3:/`. A one-letter scheme is a Windows drive. */
export const getUrlScheme = (path: string): string | undefined => /^([a-z][a-z\d+.:-]+):\//i.exec(path)?.[1];

/** The error names only the scheme, because a URL may hold credentials. */
export function requireLocalPath(parameterName: string, path: string): void {
  const scheme = getUrlScheme(path);
  if (scheme === undefined) return;
  throw invalid(
    `${parameterName} takes a local path, and was given a URL (${scheme}://). Use a local path, and copy the files with another tool.`,
  );
}
