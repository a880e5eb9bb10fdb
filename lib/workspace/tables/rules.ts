export type RulesTables = {
  /** Derived from the entries `add_rule` and `revoke_rule`, but for `salt` and `bytes`. */
  rules: {
    id: string;
    dataset: string;
    seq: number;
    expires: string;
    /** The run whose values it was saved from. */
    from_run: string | null;
    revoked_seq: number | null;
    /** Its decision, which holds cell values and so stays outside the chain. Null once erased. */
    salt: Buffer | null;
    bytes: Buffer | null;
  };
  /** Each run that a rule has been tried on. */
  rule_uses: {
    rule: string;
    run: string;
    at: string;
    decision: string | null;
    count: number;
    /** It may quote the run's values. */
    refusal: string | null;
  };
};
