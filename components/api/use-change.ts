import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { formError } from "./form-error";

export interface Change {
  open: true;
  onOpenChange(): void;
  onConfirm(form: FormData): void;
  busy: boolean;
  error: string | undefined;
}

/** The props of a `Confirm` that is mounted while it is open, makes one change, and then refreshes the page. */
export function useChange<Result>(send: (form: FormData) => Promise<Result>, close: (result?: Result) => void): Change {
  const router = useRouter();
  const change = useMutation({
    mutationFn: send,
    onSuccess(result) {
      close(result);
      router.refresh();
    },
  });
  return {
    open: true,
    onOpenChange() {
      change.reset();
      close();
    },
    onConfirm: change.mutate,
    busy: change.isPending,
    error: formError(change.error),
  };
}
