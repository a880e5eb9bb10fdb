"use client";

import { useMutation } from "@tanstack/react-query";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { type ReactElement, useEffect, useEffectEvent } from "react";
import { toast } from "sonner";
import { useCan } from "@/components/access/caller";
import { api } from "@/components/api/client";
import { useRefresh } from "@/components/shell/refresh";
import { useUrlState } from "@/components/shell/use-url-state";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Page, PageHeader } from "@/components/ui/page";
import { Section } from "@/components/ui/section";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { Time } from "@/components/ui/time";
import type { SavedContract, VersionNote } from "@/lib/contract/edit";
import { withCheck, withoutRunbook } from "@/lib/contract/edit-source";
import { messageOf } from "@/lib/errors";
import type { Report } from "@/lib/run/report-schema";
import { ContractFiles } from "./contract-files";
import { type Draft, draftOf } from "./draft";
import { DraftDiff } from "./draft-diff";
import { Overtaken } from "./overtaken";
import { RunbookEditor } from "./runbook-editor";
import { Transfer } from "./transfer";
import { Trial } from "./trial";
import { Unenforced } from "./unenforced";
import { useDraft } from "./use-draft";
import { useMistakes } from "./use-mistakes";
import { Versions } from "./versions";
import { YamlEditor } from "./yaml-editor";

const tabParser = parseAsStringLiteral(["contract", "runbook", "versions", "changes"])
  .withDefault("contract")
  .withOptions({ history: "push" });

interface ContractScreenProps {
  current: SavedContract;
  versions: VersionNote[];
  generatedRunbook: string;
  /** The run whose file a trial reads. */
  last: Report | null;
}

export function ContractScreen({ current, versions, generatedRunbook, last }: ContractScreenProps): ReactElement {
  const { dataset } = current;
  const mayEdit = useCan("admin");
  const { refresh } = useRefresh();
  const [tab, setTab] = useUrlState(useQueryState("tab", tabParser));
  const [add, setAdd] = useUrlState(useQueryState("add"));
  const { base, draft, dirty, change, rebase } = useDraft(current);
  const verdict = useMistakes(draft, mayEdit);
  const faulty = verdict.settled && verdict.mistakes?.length !== 0;
  const overtaken = current.version > base.version;

  const save = useMutation({
    mutationFn: (saved: Draft) =>
      api("PUT /datasets/{dataset}/contract", { params: { dataset }, body: { ...saved, based_on: base.version } }),
    onSuccess: (saved, sent) => {
      rebase(saved, draft === sent ? undefined : draft);
      toast.success(`Saved as version ${saved.version}`, {
        description: "New runs use it. Recheck a run to apply it to open rows.",
      });
    },
    onSettled: refresh,
  });

  /** For an edit that was not typed: it says what it did, and can be undone. */
  function apply(edit: () => Partial<Draft>, words: string): void {
    try {
      const next = { ...draft, ...edit() };
      change(() => next);
      toast(words, { action: { label: "Undo", onClick: () => change(() => draft) } });
    } catch (error) {
      toast.error(messageOf(error));
    }
  }

  const append = useEffectEvent((check: string) => {
    if (!mayEdit) return;
    setAdd(null);
    apply(() => ({ text: withCheck(draft.text, check) }), "The check was added at the end. Try it, then save.");
  });
  useEffect(() => {
    if (add) append(add);
  }, [add]);

  function changeRunbook(runbook: string | null): void {
    if (runbook === null)
      apply(() => ({ text: withoutRunbook(draft.text), runbook }), "Save to use the generated runbook");
    else change((latest) => ({ ...latest, runbook }));
  }

  function restore(old: Draft): void {
    apply(() => old, "Save to make this the current version");
    setTab("contract");
  }

  return (
    <Page>
      <PageHeader
        title="Contract"
        description={
          <>
            Version {current.version}, saved by {current.actor} <Time at={current.at} />.
            {!mayEdit && " Only an admin can change it."}
          </>
        }
        actions={
          <>
            <Transfer saved={current} onImport={(text) => restore({ ...draft, text })} />
            {dirty && (
              <Button onClick={() => apply(() => draftOf(base), "Your changes were discarded")}>Discard</Button>
            )}
            {mayEdit && (
              <Button variant="primary" disabled={!dirty} busy={save.isPending} onClick={() => save.mutate(draft)}>
                Save
              </Button>
            )}
          </>
        }
      />
      {overtaken && !save.isPending && (
        <Overtaken
          base={base}
          draft={draft}
          current={current}
          onContinue={(next) => {
            save.reset();
            rebase(current, next);
          }}
        />
      )}
      {add && !mayEdit && (
        <Callout tone="accent" title="This check would close the gap. Send an admin this page's address to add it.">
          <code>{add}</code>
        </Callout>
      )}
      {save.error && save.variables === draft && <Callout tone="critical">{save.error.message}</Callout>}
      <Tabs value={tab} onValueChange={(next) => setTab(next)} className="flex flex-col gap-4">
        <TabList label="Parts of the contract">
          <Tab value="contract">Checks</Tab>
          <Tab value="runbook">Runbook</Tab>
          <Tab value="versions">Versions</Tab>
          {mayEdit && <Tab value="changes">Changes {dirty && <Badge tone="accent">unsaved</Badge>}</Tab>}
        </TabList>
        <TabPanel value="contract" keepMounted className="grid items-start gap-6 lg:grid-cols-[minmax(0,1fr)_21rem]">
          <YamlEditor
            text={draft.text}
            onChange={mayEdit ? (text) => change((latest) => ({ ...latest, text })) : undefined}
            onSubmit={() => dirty && save.mutate(draft)}
            verdict={verdict}
            className="h-[calc(100dvh-23rem)] min-h-80"
          />
          <div className="flex min-w-0 flex-col gap-5">
            <Unenforced text={draft.text} />
            <Section title="Files">
              <ContractFiles draft={draft} onChange={mayEdit ? change : undefined} />
            </Section>
            {mayEdit && <Trial draft={draft} last={last} disabled={faulty} />}
          </div>
        </TabPanel>
        <TabPanel value="runbook">
          <RunbookEditor
            markdown={draft.runbook}
            generated={generatedRunbook}
            onChange={mayEdit ? changeRunbook : undefined}
          />
        </TabPanel>
        <TabPanel value="versions">
          <Versions dataset={dataset} versions={versions} onRestore={mayEdit ? restore : undefined} />
        </TabPanel>
        <TabPanel value="changes">
          <DraftDiff before={base} after={draft} />
        </TabPanel>
      </Tabs>
    </Page>
  );
}
