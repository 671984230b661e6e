import { codeOf, messageOf } from "../../base/errors.js";
import { Refusal } from "../protocols/refusal.js";
import type { Endpoint } from "./endpoint.js";
import { quote } from "./secrets.js";

/** Why an attempt failed, and what follows from it. */
export interface Fault {
  /** Names the fix, and holds no secret. */
  message: string;
  /** Another attempt may succeed. */
  retry: boolean;
  /** If none does, the model cannot work at all. Otherwise only this prompt has failed. */
  lasting: boolean;
}

const UNREACHABLE =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)(UNREACH|DOWN)|EADDRNOTAVAIL|UND_ERR_CONNECT_TIMEOUT)$/;
const NO_CREDIT = /insufficient_quota|credit balance is too low|insufficient credits|budget (has been )?exceeded/i;
const LONG_QUOTA =
  /(per[ _-]?|\/ ?)(day|week|month)|\b(daily|weekly|monthly|[RT]PD)\b|usage limits?\b|spend(ing)? (limit|cap)/i;
const BAD_KEY = /(invalid|incorrect)[ _](x-)?api[ _-]key|api key not valid/i;
const UNKNOWN_MODEL =
  /model_not_found|(invalid|unknown|no such|not a valid) model|model\b.{0,200}(not found|does not exist)/i;
const BAD_PARAMETER =
  /unsupported|not supported|does not support|unrecognized|unknown (field|param|name|argument)|not permitted|invalid (option|param|value|type)|max_(completion_)?tokens/i;
const FLAGGED = /moderation|flagged|content[ _](policy|filter|management)/i;

export function faultOf(error: unknown, endpoint: Endpoint): Fault {
  if (error instanceof Refusal) return faultOfRefusal(error, endpoint);
  const { shown, baseSetting, secrets } = endpoint;
  const code = codeOf(error) ?? "";
  const cause = quote(messageOf(error) || code, secrets);
  if (UNREACHABLE.test(code)) {
    const fix = endpoint.local ? "Start the server" : "Check the network";
    return {
      message: `Cannot reach ${shown} (${code}). ${fix}, or correct ${baseSetting}.`,
      retry: true,
      lasting: true,
    };
  }
  if (/CERT|SIGNATURE/.test(code)) {
    return final(
      `The certificate of ${shown} is not trusted: ${cause}. Name its authority's file in NODE_EXTRA_CA_CERTS.`,
    );
  }
  if (/^ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)|^EPROTO$/.test(code)) {
    return final(`${shown} does not speak TLS. Write http:// in ${baseSetting}.`);
  }
  return { message: `No complete reply from ${shown}: ${cause}.`, retry: true, lasting: false };
}

/** Whether the server says that it has no such model. Anthropic's whole message is `model: NAME`. */
export function isAboutModel({ status, code, message }: Refusal): boolean {
  if (status === 404 && message.startsWith("model: ")) return true;
  return [400, 404, 422].includes(status) && UNKNOWN_MODEL.test(`${code} ${message}`);
}

function faultOfRefusal(refusal: Refusal, endpoint: Endpoint): Fault {
  const { status, code, message } = refusal;
  const { shown, baseSetting, keyVariable, modelName, secrets } = endpoint;
  const words = quote(message, secrets).replace(/\.$/, "");
  const said = `${shown} answered ${status}${words && `: ${words}`}.`;
  const text = `${code} ${message.slice(0, 2000)}`;
  const invalid = status === 400 || status === 422;

  if (status >= 300 && status < 400)
    return final(`${said} Redirects are not followed: put the final address in ${baseSetting}.`);
  if (status === 402 || NO_CREDIT.test(text)) return final(`${said} Add credit to the account.`);
  if ([400, 403, 429].includes(status) && LONG_QUOTA.test(text)) {
    return final(`${said} Resume the run once the quota is renewed.`);
  }
  // Whether the reply has room depends on the prompt, so other trials may do.
  if (refusal.isAboutReplyLimit) {
    return { message: `${said} Lower --max-tokens.`, retry: false, lasting: false };
  }
  // One prompt was refused, which says nothing of the key or of other trials.
  if (status < 500 && FLAGGED.test(text)) return { message: said, retry: false, lasting: false };
  if (status === 401 || status === 403 || (invalid && BAD_KEY.test(text))) {
    return final(
      `${said} ${endpoint.key ? `The key was refused: check ${keyVariable}` : `It needs a key: set ${keyVariable}`}.`,
    );
  }
  if (status === 407) return final(`${said} Put the proxy's user and password in HTTPS_PROXY.`);
  if (invalid && /temperature/i.test(text)) return final(`${said} Run this model with --temperature none.`);
  if (isAboutModel(refusal)) return final(`${said} Check the model's name, "${modelName}".`);
  if (status === 404 || status === 405) {
    return final(
      `${said} Check the model's name, "${modelName}", and ${baseSetting}: an OpenAI-compatible address ends in /v1.`,
    );
  }
  if (invalid && BAD_PARAMETER.test(text)) {
    return final(
      `${said} Change that setting (--max-tokens, --model-param KEY=VALUE), or leave it out with --model-param KEY=null.`,
    );
  }
  if (/requires more system memory|out of memory/i.test(text)) {
    return { message: `${said} Lower --context, or choose a smaller model.`, retry: true, lasting: false };
  }
  return { message: said, retry: status >= 500 || [408, 409, 425, 429].includes(status), lasting: false };
}

function final(message: string): Fault {
  return { message, retry: false, lasting: true };
}
