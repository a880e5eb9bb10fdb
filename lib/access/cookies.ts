import type { Site } from "./site";

const YEAR_IN_SECONDS = 365 * 24 * 60 * 60;

export const setCookie = (site: Site, name: string, value: string): string =>
  `${name}=${encodeURIComponent(value)}; Path=/; Max-Age=${YEAR_IN_SECONDS}; HttpOnly; SameSite=Lax${site.https ? "; Secure" : ""}`;

export const cookiesIn = (headers: Headers): URLSearchParams =>
  new URLSearchParams(headers.get("cookie")?.replaceAll("&", "%26").replace(/; */g, "&"));
