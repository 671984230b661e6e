import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { EndpointError } from "../model/types.js";
import { modelNamed } from "../plan/choose-models.js";
import { readConfig } from "../plan/config.js";
import { ModelServers } from "./model-servers.js";

/**
 * Asks one model one question, outside any run, and gives the text of its answer. The name is read as `run -m` reads
 * it. Whatever keeps the answer from being whole is a UserError.
 */
export async function askModel(name: string, prompt: string, logger: Logger): Promise<string> {
  const config = readConfig();
  const model = modelNamed(name, {}, config, []);
  const servers = new ModelServers({ config, logger });
  try {
    await servers.check(model);
    const { text, finish } = await servers.askOnce(model, prompt);
    if (finish === "context") throw new UserError(`The prompt is too long for ${name}.`);
    if (finish === "length") throw new UserError(`The answer of ${name} was cut off.`);
    return (text.split("</think>").at(-1) ?? "").trim();
  } catch (error) {
    throw error instanceof EndpointError ? new UserError(error.message) : error;
  } finally {
    await servers.close();
  }
}
