"use client";

import dynamic from "next/dynamic";
import { type ReactElement, type ReactNode, useState } from "react";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/section";
import type { TrendChartProps } from "./trend-chart";

const TrendChart = dynamic(async () => (await import("./trend-chart")).TrendChart, { ssr: false });

interface TrendCardProps extends TrendChartProps {
  title: string;
  figure: string;
  href: string;
  /** What the figure counts, and out of how many. */
  children: ReactNode;
}

export function TrendCard({ title, figure, href, children, ...chart }: TrendCardProps): ReactElement {
  const [isListed, setListed] = useState(false);
  const known = chart.points.filter(({ value }) => value !== null);
  return (
    <Card className="flex flex-col px-4 py-3">
      <h3 className="font-medium text-muted text-xs">{title}</h3>
      <p className="flex flex-wrap items-baseline gap-x-2">
        <Link href={href} className="rounded-sm font-semibold text-xl tabular-nums hover:text-accent">
          {figure}
        </Link>{" "}
        <span className="text-faint text-xs">{children}</span>
      </p>
      {known.length === 0 ? (
        <p className="grid min-h-36 grow place-items-center text-faint">Nothing in this period</p>
      ) : (
        <>
          <div role="img" aria-label={`${title} by day`} className="mt-2 -ml-2 h-36 print:[&_div]:size-full!">
            <TrendChart {...chart} />
          </div>
          <details className="mt-1 text-xs print:hidden" onToggle={(event) => setListed(event.currentTarget.open)}>
            <summary className="w-fit rounded-sm py-1 text-faint hover:text-ink">{title} as a table</summary>
            {isListed && (
              <div className="max-h-56 overflow-y-auto">
                <table aria-label={`${title} by day`} className="w-full text-left">
                  <tbody>
                    {known.toReversed().map((point) => (
                      <tr key={point.label} className="border-t">
                        <th scope="row" className="whitespace-nowrap py-1.5 pr-2 font-normal text-faint">
                          {point.label}
                        </th>
                        <td className="text-right">
                          <Link href={point.href} className="link">
                            {point.text}
                          </Link>
                        </td>
                      </tr>
                    ))}
                  </tbody>
                </table>
              </div>
            )}
          </details>
        </>
      )}
    </Card>
  );
}
