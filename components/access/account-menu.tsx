"use client";

import { CircleUser, KeyRound, LockKeyhole, LogOut, Users } from "lucide-react";
import dynamic from "next/dynamic";
import { type ReactElement, useState } from "react";
import { toast } from "sonner";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Menu, MenuGroup, MenuItem, MenuLink, MenuSeparator } from "@/components/ui/menu";
import { type Caller, LINK_HOLDER } from "@/lib/access/caller";
import { PATHS } from "@/lib/access/paths";
import { messageOf } from "@/lib/errors";
import { Only } from "./caller";
import { postAuth } from "./post-auth";
import { ROLE_LABELS } from "./role-labels";

// Few visits open these, and this menu is on every page.
const NameDialog = dynamic(() => import("./name-dialog").then((module) => module.NameDialog));
const PasswordDialog = dynamic(() => import("./password-dialog").then((module) => module.PasswordDialog), {
  ssr: false,
});

const signOut = (): Promise<unknown> =>
  postAuth("sign-out").then(
    () => location.assign(PATHS.signIn),
    (error) => toast.error(messageOf(error)),
  );

export function AccountMenu({ caller }: { caller: Caller }): ReactElement {
  const [changingPassword, setChangingPassword] = useState(false);
  const trigger = (
    <Button variant="ghost" size="sm" aria-label={`Account: ${caller.name}`}>
      <CircleUser className="size-4" />
      <span className="max-w-40 truncate max-sm:hidden">{caller.name}</span>
    </Button>
  );
  if (caller.id === LINK_HOLDER) {
    return (
      <>
        <Menu trigger={trigger}>
          <MenuGroup label="Admin, by the server's link">
            <MenuLink render={<Link href={PATHS.setUp} />}>
              <Users /> Set up accounts
            </MenuLink>
          </MenuGroup>
        </Menu>
        {!caller.named && <NameDialog />}
      </>
    );
  }
  return (
    <>
      <Menu trigger={trigger}>
        <MenuGroup label={`${caller.name} · ${ROLE_LABELS[caller.role]}`}>
          <Only for="admin">
            <MenuLink render={<Link href={PATHS.people} />}>
              <Users /> People
            </MenuLink>
          </Only>
          <MenuLink render={<Link href={PATHS.tokens} />}>
            <KeyRound /> API tokens
          </MenuLink>
          <MenuItem onClick={() => setChangingPassword(true)}>
            <LockKeyhole /> Change password
          </MenuItem>
        </MenuGroup>
        <MenuSeparator />
        <MenuItem onClick={signOut}>
          <LogOut /> Sign out
        </MenuItem>
      </Menu>
      {changingPassword && <PasswordDialog onClose={() => setChangingPassword(false)} />}
    </>
  );
}
