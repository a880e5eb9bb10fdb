"use client";

import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactElement, useState } from "react";
import { api } from "@/components/api/client";
import { Confirm } from "@/components/ui/confirm";
import { Field, Input } from "@/components/ui/field";

export function NameDialog(): ReactElement {
  const router = useRouter();
  const [open, setOpen] = useState(true);
  const save = useMutation({
    mutationFn: (name: string) => api("PUT /me/name", { body: { name } }),
    onSuccess: () => {
      setOpen(false);
      router.refresh();
    },
  });
  return (
    <Confirm
      open={open}
      onOpenChange={setOpen}
      title="What name should the log show?"
      description="Every release, fix and rejection is recorded with who made it. This browser is asked once."
      action="Continue"
      busy={save.isPending}
      error={save.error?.message}
      onConfirm={(form) => save.mutate(String(form.get("name")))}
    >
      <Field label="Your name">
        <Input name="name" required maxLength={200} autoComplete="name" />
      </Field>
    </Confirm>
  );
}
