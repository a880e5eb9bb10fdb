import { Agent, EnvHttpProxyAgent, setGlobalDispatcher } from "undici";
import { oncePerProcess } from "@/lib/installation";
import { isLoopback } from "@/lib/loopback";

/**
 * From now on the global `fetch`, which better-auth calls, reaches the origin of `url` as `HTTPS_PROXY`, `HTTP_PROXY` and
 * `NO_PROXY` say. Other origins, such as a Trino cluster's, and loopback addresses are still reached directly.
 */
export function routeThroughProxy(url: string): void {
  const { origin, hostname } = new URL(url);
  if (!isLoopback(hostname)) oncePerProcess("proxied-origins", installDispatcher).add(origin);
}

function installDispatcher(): Set<string> {
  const origins = new Set<string>();
  const proxy = new EnvHttpProxyAgent();
  setGlobalDispatcher(
    new Agent().compose(
      (dispatch) => (options, handler) =>
        origins.has(String(options.origin)) ? proxy.dispatch(options, handler) : dispatch(options, handler),
    ),
  );
  return origins;
}
