import { LRUCache } from "lru-cache";
import { ApiError, describeProblem } from "@/lib/api/problem";
import { MINUTE } from "@/lib/time";
import { counted } from "@/lib/words";

export interface Client {
  address: string;
  isKnown: boolean;
}

class Limit {
  private readonly counts: LRUCache<string, { count: number }>;

  constructor(
    private readonly most: number,
    minutes: number,
  ) {
    // No `max`: a count that could be pushed out by other keys could be dodged.
    this.counts = new LRUCache({ ttl: minutes * MINUTE, ttlAutopurge: true });
  }

  take(key: string, whose: string): { count: number } {
    const tally = this.counts.get(key) ?? { count: 0 };
    if (tally.count >= this.most) {
      const wait = counted(Math.ceil(this.counts.getRemainingTTL(key) / MINUTE), "minute");
      throw new ApiError(describeProblem("throttled", `Too many wrong passwords ${whose}. Try again in ${wait}.`));
    }
    if (tally.count++ === 0) this.counts.set(key, tally);
    return tally;
  }

  clear(key: string): void {
    this.counts.delete(key);
  }
}

/**
 * Limits guessing at one account from anywhere, and at many accounts from one address. Browsers that have signed
 * in before have a count of their own, so that a stranger's guesses cannot lock the owner out.
 */
export class Attempts {
  private readonly ofKnown = new Limit(10, 15);
  private readonly ofAccount = new Limit(10, 15);
  private readonly ofClient = new Limit(30, 1);

  /** Counted before `attempt` runs, so that guesses sent together cannot all slip in. Undefined is a wrong guess. */
  async limit<Result>(
    email: string,
    client: Client,
    attempt: () => Promise<Result | undefined>,
  ): Promise<Result | undefined> {
    const tallies = client.isKnown
      ? [this.ofKnown.take(email, "for this account")]
      : [
          this.ofClient.take(client.address, "from this network address"),
          this.ofAccount.take(email, "for this account"),
        ];
    const result = await attempt();
    if (result === undefined) return undefined;
    for (const tally of tallies) tally.count--;
    // The owner's coming in gives a stranger no new guesses.
    (client.isKnown ? this.ofKnown : this.ofAccount).clear(email);
    return result;
  }

  forgive(email: string): void {
    this.ofAccount.clear(email);
    this.ofKnown.clear(email);
  }
}

/** The socket's address. Only a proxy named in LAZARET_PROXY is believed, and only for the hop that it added. */
export function clientAddress(headers: Headers): string {
  const peer = (headers.get("x-lazaret-peer") ?? "").replace(/^::ffff:/, "");
  const proxies = process.env.LAZARET_PROXY?.split(",").map((address) => address.trim());
  return (proxies?.includes(peer) && headers.get("x-forwarded-for")?.split(",").at(-1)?.trim()) || peer;
}
