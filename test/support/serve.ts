import { onTestFinished } from "vitest";
import { rightAnswer } from "./cart.js";
import { type ModelServerOptions, startModelServer } from "./model-server.js";

/** A scripted server that lasts for one test, and by default solves the cart. Failed requests are not retried. */
export async function serve(
  answer: Parameters<typeof startModelServer>[0] = rightAnswer,
  options: ModelServerOptions = {},
) {
  const server = await startModelServer(answer, options);
  onTestFinished(() => server.close());
  return { ...server, env: { ...server.env, PATCHBENCH_RETRY_DELAYS: "none" } };
}
