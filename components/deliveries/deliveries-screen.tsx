import { PackageOpen } from "lucide-react";
import type { ReactElement } from "react";
import { links, withQuery } from "@/components/shell/links";
import { CodeBlock } from "@/components/ui/code-block";
import { Page, PageHeader } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { Card } from "@/components/ui/section";
import { EmptyState } from "@/components/ui/states";
import type { Delivery, RestoreState } from "@/lib/delivery/delivery-schema";
import { AwaitingReceipt } from "./awaiting-receipt";
import { DeliveryTable } from "./delivery-table";
import { RestoreNotice } from "./restore-notice";

interface Props {
  dataset: string;
  /** Newest first. */
  deliveries: Delivery[];
  restoreState: RestoreState | null;
  isFirstPage: boolean;
  hasOlder: boolean;
}

export function DeliveriesScreen({ dataset, deliveries, restoreState, isFirstPage, hasOlder }: Props): ReactElement {
  const here = links.deliveries(dataset);
  const oldest = deliveries.at(-1)?.delivery ?? 1;
  const waiting = deliveries.find(({ received }) => !received);
  // A dataset's name may hold a space, and nothing else that a shell reads.
  const command = `lazaret deliver ${dataset.includes(" ") ? `'${dataset}'` : dataset} --to incoming/`;
  return (
    <Page>
      <PageHeader
        title="Deliveries"
        description="Each accepted row goes downstream once. Load deliveries in order: first the retractions, then the rows."
      />
      {restoreState && <RestoreNotice dataset={dataset} state={restoreState} />}
      {waiting && restoreState?.status !== "paused" && <AwaitingReceipt delivery={waiting.delivery} />}
      <Card>
        {deliveries.length > 0 ? (
          <DeliveryTable deliveries={deliveries} />
        ) : (
          <EmptyState
            icon={<PackageOpen />}
            title={isFirstPage ? "Nothing has been delivered yet" : "There are no older deliveries"}
            action={isFirstPage && <CodeBlock>{command}</CodeBlock>}
          >
            {isFirstPage &&
              "Have your pipeline ask for the accepted rows. Rows that are fixed later follow by themselves."}
          </EmptyState>
        )}
      </Card>
      <Pager
        newest={isFirstPage ? undefined : here}
        older={hasOlder ? withQuery(here, { before: oldest }) : undefined}
      />
    </Page>
  );
}
