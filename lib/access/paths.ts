export const PATHS = {
  signIn: "/sign-in",
  join: "/join",
  setUp: "/set-up",
  people: "/settings/people",
  tokens: "/settings/tokens",
} as const;

const OPEN_PATHS: string[] = [PATHS.signIn, PATHS.join, "/icon.svg", "/favicon.ico"];
const OPEN_FOLDERS = ["/_next/static/", "/api/auth/"];

/** All that can be reached without signing in. */
export const isOpenPath = (path: string): boolean =>
  OPEN_PATHS.includes(path) || OPEN_FOLDERS.some((folder) => path.startsWith(folder));

/** Where to send a browser that asked for `target`: always a page of this site. */
export function localPath(target: unknown): string {
  const url = typeof target === "string" && target.startsWith("/") ? URL.parse(target, "http://localhost") : null;
  return url ? url.pathname.replace(/^\/+/, "/") + url.search + url.hash : "/";
}

export function signInPath(next: string, error?: string): string {
  const query = String(new URLSearchParams({ ...(next !== "/" && { next }), ...(error && { error }) }));
  return PATHS.signIn + (query && `?${query}`);
}
