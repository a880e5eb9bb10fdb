"use client";

import type { ComponentProps, ReactElement } from "react";
import { PageError } from "@/components/shell/page-error";
import "./styles/globals.css";

/** In place of the root layout, when that is what failed. */
export default function GlobalError(props: ComponentProps<typeof PageError>): ReactElement {
  return (
    <html lang="en">
      <body>
        <title>Lazaret</title>
        <main className="flex flex-1">
          <PageError {...props} />
        </main>
      </body>
    </html>
  );
}
