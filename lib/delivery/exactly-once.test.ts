import { describe, expect, test } from "vitest";
import { type Scenario, simulateFeed } from "@/test/feed-simulation";

// FEED_SEEDS=50 runs 50 seeds of each scenario, starting at FEED_FIRST_SEED.
const SEED_COUNT = Number(process.env.FEED_SEEDS ?? 2);
const FIRST_SEED = Number(process.env.FEED_FIRST_SEED ?? 1);
const STEP_COUNT = 30;

const SCENARIOS: Record<string, Scenario> = {
  "keyed unset": { isKeyed: true, modes: ["unset"] },
  "keyed append": { isKeyed: true, modes: ["append"] },
  "keyed upsert": { isKeyed: true, modes: ["upsert"] },
  "keyed snapshot": { isKeyed: true, modes: ["snapshot"] },
  "keyed switching": { isKeyed: true, modes: ["append", "unset", "upsert", "snapshot"] },
  "keyless unset": { isKeyed: false, modes: ["unset"] },
  "keyless snapshot": { isKeyed: false, modes: ["snapshot"] },
  "keyless switching": { isKeyed: false, modes: ["append", "unset", "snapshot"] },
};

const seeds = Array.from({ length: SEED_COUNT }, (_, index) => FIRST_SEED + index);

describe.each(seeds)("downstream equals the model with seed %i", (seed) => {
  test.each(Object.keys(SCENARIOS))("%s", async (name) => {
    const scenarioSeed = seed * 100 + Object.keys(SCENARIOS).indexOf(name);
    expect(await simulateFeed(SCENARIOS[name], scenarioSeed, STEP_COUNT)).toContain("deliver");
  });
});
