import { Trash2 } from "lucide-react";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import { IconButton } from "@/components/ui/icon-button";
import { Confirmed } from "./confirmed";

interface SettingLineProps {
  label: string;
  icon: ReactNode;
  title: ReactNode;
  note: ReactNode;
  actions: ReactNode;
  removal: Pick<ComponentProps<typeof Confirmed>, "description" | "action" | "send">;
  /** Below the line: how it last went. */
  children: ReactNode;
}

/** One item of a list in Settings, such as a channel or a source. */
export function SettingLine({ label, icon, title, note, actions, removal, children }: SettingLineProps): ReactElement {
  return (
    <li aria-label={label} className="flex flex-col gap-2.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="flex min-w-0 flex-1 basis-64 items-center gap-3">
          <span className="grid size-8 shrink-0 place-items-center rounded-md border bg-canvas text-muted">{icon}</span>
          <div className="wrap-anywhere min-w-0">
            <p className="font-medium">{title}</p>
            <p className="text-faint text-xs">{note}</p>
          </div>
        </div>
        <div className="flex items-center gap-1 *:first:mr-1 max-sm:ml-11">
          {actions}
          <Confirmed
            danger
            title={`Remove ${label}?`}
            button={
              <IconButton label="Remove">
                <Trash2 />
              </IconButton>
            }
            {...removal}
          />
        </div>
      </div>
      <div aria-live="polite" className="empty:hidden sm:ml-11">
        {children}
      </div>
    </li>
  );
}
