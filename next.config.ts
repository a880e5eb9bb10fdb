import type { NextConfig } from "next";

const config: NextConfig = {
  poweredByHeader: false,
  agentRules: false,
  // Streamed metadata leaves the page without a title for a moment after each live refresh.
  htmlLimitedBots: /.*/,
  images: { unoptimized: true },
  // A browser asks for it on a page that names no icon, such as a 500.
  rewrites: async () => [{ source: "/favicon.ico", destination: "/icon.svg" }],
  // `tsc` runs apart.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: process.cwd() },
  experimental: {
    turbopackSourceMaps: false,
    turbopackInputSourceMaps: false,
    // For `forbidden()`.
    authInterrupts: true,
    // A link that is followed with no connection waits for one, and does not leave for the browser's error page.
    useOffline: true,
  },
};

export default config;
