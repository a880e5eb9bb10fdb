import { SearchX } from "lucide-react";
import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/states";

export default function NotFoundPage(): ReactElement {
  return (
    <>
      <h1 className="sr-only">Not found</h1>
      <EmptyState
        icon={<SearchX />}
        title="Nothing is at this address"
        action={<ButtonLink href={links.home}>See all datasets</ButtonLink>}
      >
        The link may be cut short, or name a run or a dataset of another workspace.
      </EmptyState>
    </>
  );
}
