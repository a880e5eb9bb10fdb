import { Download } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Menu, MenuGroup, MenuLink } from "@/components/ui/menu";
import { apiUrl } from "@/lib/api/routes";
import type { ExportFormat } from "@/lib/delivery/export-schema";
import { counted } from "@/lib/words";
import { useReview } from "./state/use-review";
import type { ViewControl } from "./state/use-view";

const FORMATS: [ExportFormat, string][] = [
  ["xlsx", "Excel"],
  ["csv", "CSV"],
];

function Count(): ReactNode {
  return `${counted(useReview().rows.total, "row")} for the sender`;
}

interface ExportMenuProps {
  view: ViewControl;
  dataset: string;
}

/** The rows of the view, each with what is wrong with it. */
export const ExportMenu = memo(function ExportMenu({ view, dataset }: ExportMenuProps): ReactNode {
  const { state, run } = view.filtered;
  if (state !== "open" && state !== "rejected") return null;
  const urlOf = (format: ExportFormat): string => {
    const query = { rows: state, format, filter: view.filter };
    return run
      ? apiUrl("GET /runs/{run}/export", { params: { run }, query })
      : apiUrl("GET /datasets/{dataset}/export", { params: { dataset }, query });
  };
  return (
    <Menu
      trigger={
        <Button size="sm" variant="ghost">
          <Download /> Export
        </Button>
      }
    >
      <MenuGroup label={<Count />}>
        {FORMATS.map(([format, label]) => (
          <MenuLink key={format} href={urlOf(format)} download>
            {label}
          </MenuLink>
        ))}
      </MenuGroup>
    </Menu>
  );
});
