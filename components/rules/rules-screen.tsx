import { Repeat2 } from "lucide-react";
import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { ButtonLink } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";
import { Card, Section } from "@/components/ui/section";
import { EmptyState } from "@/components/ui/states";
import type { Rule } from "@/lib/triage/rules/rule-schema";
import { RuleItem } from "./rule-item";

export function RulesScreen({ dataset, rules }: { dataset: string; rules: Rule[] }): ReactElement {
  const active = rules.filter(({ status }) => status === "active").reverse();
  const ended = rules.filter(({ status }) => status !== "active");
  return (
    <Page>
      <PageHeader
        title="Standing rules"
        description="Decisions saved for future runs. Each use is logged under its author's name, and can be undone."
      />
      {active.length > 0 ? (
        <Section title="In force" note="In the order in which they apply.">
          <RuleList rules={active} />
        </Section>
      ) : (
        <Card>
          <EmptyState
            icon={<Repeat2 />}
            title="No rule is in force"
            action={<ButtonLink href={links.datasetReview(dataset)}>Open Review</ButtonLink>}
          >
            When the same cause comes back every day, decide all of its rows in Review and tick “Save as a standing
            rule”.
          </EmptyState>
        </Card>
      )}
      {ended.length > 0 && (
        <Section title="Ended" note="Newest first.">
          <RuleList rules={ended} />
        </Section>
      )}
    </Page>
  );
}

function RuleList({ rules }: { rules: Rule[] }): ReactElement {
  return (
    <Card>
      <ul className="divide-y">
        {rules.map((rule) => (
          <RuleItem key={rule.rule} rule={rule} />
        ))}
      </ul>
    </Card>
  );
}
