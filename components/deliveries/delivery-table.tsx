"use client";

import { Download } from "lucide-react";
import Link from "next/link";
import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { Badge } from "@/components/ui/badge";
import { formatSize } from "@/components/ui/figures";
import { IconButton } from "@/components/ui/icon-button";
import { Menu, MenuLink } from "@/components/ui/menu";
import { Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { apiUrl } from "@/lib/api/routes";
import type { Delivery, DeliveryPart } from "@/lib/delivery/delivery-schema";
import { counted, formatCount } from "@/lib/words";

const RUNS_SHOWN = 3;

const fileUrl = ({ dataset, delivery }: Delivery, part: DeliveryPart | "manifest"): string =>
  apiUrl("GET /datasets/{dataset}/deliveries/{delivery}/files/{part}", { params: { dataset, delivery, part } });

export function DeliveryTable({ deliveries }: { deliveries: Delivery[] }): ReactElement {
  return (
    <Table label="Deliveries">
      <thead>
        <tr>
          <Th>Delivery</Th>
          <Th className="max-sm:hidden">From</Th>
          <Th numeric>Rows</Th>
          <Th numeric>Retracted</Th>
          <Th>
            <span className="sr-only">Files</span>
          </Th>
        </tr>
      </thead>
      <tbody>
        {deliveries.map((delivery) => (
          <Line key={delivery.delivery} delivery={delivery} />
        ))}
      </tbody>
    </Table>
  );
}

function Line({ delivery }: { delivery: Delivery }): ReactElement {
  const { delivery: number, at, actor, runs, count, retracted, erased, received, files, tables } = delivery;
  const figure = (part: DeliveryPart, rows: number, noun: string): ReactElement =>
    rows === 0 || !files ? (
      <span className={rows === 0 ? "text-faint" : undefined}>{formatCount(rows)}</span>
    ) : (
      <a
        href={fileUrl(delivery, part)}
        download
        className="link"
        aria-label={`Download ${counted(rows, noun)} of delivery ${number}`}
      >
        {formatCount(rows)}
      </a>
    );
  return (
    <tr>
      <Td>
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="font-medium">Delivery {number}</span>
          {delivery.reset && <Badge>Reset</Badge>}
          {!received && <Badge tone="medium">Not received</Badge>}
          {erased > 0 && <Badge>{counted(erased, "row")} purged</Badge>}
        </div>
        <div className="wrap-anywhere text-muted text-xs">
          <Time at={at} /> · {actor}
          {tables && ` · to ${tables.rows}`}
        </div>
      </Td>
      <Td className="max-sm:hidden">
        <ul className="wrap-anywhere">
          {runs.slice(0, RUNS_SHOWN).map(({ run, file }) => (
            <li key={run}>
              <Link href={links.report(run)} prefetch={false} className="font-mono text-xs hover:text-accent">
                {file}
              </Link>
            </li>
          ))}
          {runs.length > RUNS_SHOWN && (
            <li className="text-muted text-xs">and {counted(runs.length - RUNS_SHOWN, "more run")}, in the manifest</li>
          )}
        </ul>
      </Td>
      <Td numeric>{figure("rows", count, "row")}</Td>
      <Td numeric>{delivery.reset ? "All but purged rows" : figure("retractions", retracted, "retraction")}</Td>
      <Td numeric className="w-0">
        <Menu
          trigger={
            <IconButton label={`Files of delivery ${number}`}>
              <Download />
            </IconButton>
          }
        >
          {[...(files ? (["rows", "retractions"] as const) : []), "manifest" as const].map((part) => (
            <MenuLink key={part} href={fileUrl(delivery, part)} download>
              <span className="capitalize">{part}</span>
              <span className="ml-auto pl-6 text-faint text-xs">
                {part === "manifest" || !files ? "JSON" : `Parquet, ${formatSize(files[part].bytes)}`}
              </span>
            </MenuLink>
          ))}
        </Menu>
      </Td>
    </tr>
  );
}
