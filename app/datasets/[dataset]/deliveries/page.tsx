import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactElement } from "react";
import { z } from "zod";
import { currentWorkspace } from "@/app/current";
import { type DatasetRoute, datasetOf, found } from "@/app/found";
import { DeliveriesScreen } from "@/components/deliveries/deliveries-screen";
import { listDeliveries } from "@/lib/delivery/deliveries";
import { getRestoreState } from "@/lib/delivery/restore-state";

const PAGE = 50;
const querySchema = z.object({ before: z.coerce.number().int().optional() });

export const metadata: Metadata = { title: "Deliveries" };

type Props = DatasetRoute & { searchParams: Promise<unknown> };

export default async function DeliveriesPage(props: Props): Promise<ReactElement> {
  const [workspace, dataset, search] = await Promise.all([currentWorkspace(), datasetOf(props), props.searchParams]);
  const { before } = querySchema.safeParse(search).data ?? notFound();
  const deliveries = found(() => listDeliveries(workspace, dataset, { before, newestFirst: true, limit: PAGE + 1 }));
  return (
    <DeliveriesScreen
      dataset={dataset}
      deliveries={deliveries.slice(0, PAGE)}
      hasOlder={deliveries.length > PAGE}
      restoreState={getRestoreState(workspace, dataset)}
      isFirstPage={before === undefined}
    />
  );
}
