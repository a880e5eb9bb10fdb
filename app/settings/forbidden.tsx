import { Lock } from "lucide-react";
import type { ReactElement } from "react";
import { EmptyState } from "@/components/ui/states";

export default function ForbiddenPage(): ReactElement {
  return (
    <EmptyState icon={<Lock />} title="This page is for admins">
      Ask an admin to make the change, or to give you the role.
    </EmptyState>
  );
}
