import type { Metadata } from "next";
import { cookies, headers } from "next/headers";
import type { ReactElement, ReactNode } from "react";
import { AccountMenu } from "@/components/access/account-menu";
import { CallerProvider } from "@/components/access/caller";
import { ConnectionNote } from "@/components/shell/connection-note";
import { ExampleNote } from "@/components/shell/example-note";
import { Providers } from "@/components/shell/providers";
import { THEME_COOKIE, themeOf } from "@/components/shell/theme";
import { ThemeMenu } from "@/components/shell/theme-menu";
import { TopBar } from "@/components/shell/top-bar";
import { CheckFileProvider } from "@/components/upload/check-file";
import { callerOf, served } from "@/lib/api/served";
import { readDemo } from "@/lib/demo/demo-state";
import "./styles/globals.css";

export const metadata: Metadata = {
  title: { default: "Lazaret", template: "%s · Lazaret" },
  robots: { index: false },
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactElement> {
  const theme = themeOf((await cookies()).get(THEME_COOKIE)?.value);
  const caller = callerOf(await headers());
  const demo = caller && readDemo(served().workspace);
  return (
    <html lang="en" data-theme={theme}>
      <body>
        <Providers>
          <CallerProvider caller={caller}>
            <TopBar>
              <ThemeMenu initial={theme} />
              {caller && <AccountMenu caller={caller} />}
            </TopBar>
            {demo && <ExampleNote demo={demo} />}
            <ConnectionNote />
            <main id="main" className="isolate flex min-h-0 flex-1 flex-col">
              <CheckFileProvider>{children}</CheckFileProvider>
            </main>
          </CallerProvider>
        </Providers>
      </body>
    </html>
  );
}
