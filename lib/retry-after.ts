/** How many milliseconds an answer asks its sender to wait, which it may give as seconds or as a date. */
export function retryAfter({ headers }: { headers: Pick<Headers, "get"> }, longest: number): number | undefined {
  const asked = headers.get("retry-after") ?? "";
  const wait = /^\d+(\.\d+)?$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return wait > 0 ? Math.min(wait, longest) : undefined;
}
