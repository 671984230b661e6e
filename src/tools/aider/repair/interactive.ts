import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { constants } from "node:os";
import { join } from "node:path";
import { buffer, json } from "node:stream/consumers";
import { packagePath } from "../../../base/package.js";
import { answerHook, hookVariables, START_SCRIPT } from "./hook.js";
import { prepareFor } from "./prepare.js";

/**
 * Runs Aider in this terminal, with the repair, and returns its exit code. `python` is Aider's interpreter.
 * A reply waits at most `seconds` for the repair. Aider gets the user's environment, and asks its models itself.
 */
export async function runRepairingAider(python: string, args: readonly string[], seconds: number): Promise<number> {
  const folder = packagePath("src/tools/aider/repair");
  const { server, address } = await listenForHook();
  const aider = spawn(python, [join(folder, START_SCRIPT), ...args], {
    stdio: "inherit",
    env: {
      ...process.env,
      ...hookVariables(address, folder, seconds),
      PATCHBENCH_REPAIR_PREPARE: `${address}/prepare`,
    },
  });
  // The terminal sends the signals of its keys to Aider too, and what they mean is Aider's business.
  for (const signal of ["SIGINT", "SIGQUIT"]) process.removeAllListeners(signal).on(signal, () => {});
  for (const signal of ["SIGTERM", "SIGHUP"] as const)
    process.removeAllListeners(signal).on(signal, () => aider.kill(signal));
  try {
    const [code, signal] = await once(aider, "exit");
    return code ?? 128 + constants.signals[signal as NodeJS.Signals];
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

/** On loopback, under a path that only this Aider is told. */
export async function listenForHook(): Promise<{ server: Server; address: string }> {
  const prefix = `/${randomBytes(16).toString("hex")}`;
  const server = createServer((request, response) => {
    route(prefix, request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, address: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}` };
}

async function route(prefix: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.url === `${prefix}/repair`) {
    response.end(await answerHook(await buffer(request)));
  } else if (request.url === `${prefix}/prepare`) {
    await prepareFor(await json(request));
    response.end("{}");
  } else {
    response.writeHead(404).end();
  }
}
