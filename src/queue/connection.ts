import { unescape as decodePercents } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis, type RedisOptions } from "ioredis";
import { codeOf, UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";

const PASSWORD_VARIABLE = "PATCHBENCH_REDIS_PASSWORD";
const PATIENCE_SECONDS = 8;

/** An open Redis. */
export interface Connection {
  redis: Redis;
  /** A second line to it, for channels. */
  subscriber: Redis;
  /** Without the password. */
  address: string;
  close(): void;
}

/** Fails at once where Redis cannot be had. A connection that is lost later is made again, for as long as it takes. */
export async function connect(url: string, logger: Logger): Promise<Connection> {
  const { address, options } = readAddress(url);
  let open = false;
  const redis = new Redis({
    ...options,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: (times) => (open ? Math.min(250 * times, 2000) : null),
  });
  const subscriber = redis.duplicate();
  const close = (): void => {
    open = false;
    for (const client of [redis, subscriber]) if (client.status !== "end") client.disconnect();
  };
  // The cause of a failure comes as an event; the promise says only that the connection is closed.
  const errors: unknown[] = [];
  for (const client of [redis, subscriber]) client.on("error", (error) => open || errors.push(error));
  await Promise.race([
    Promise.all([redis.connect(), subscriber.connect()]).then(() => redis.pubsub("CHANNELS", "patchbench")),
    sleep(PATIENCE_SECONDS * 1000, undefined, { ref: false }).then(() => errors.push("silence")),
  ]).catch((error) => errors.push(error));
  if (errors.length > 0) {
    close();
    throw new UserError(explain(errors[0], address, options));
  }
  open = true;
  let lost = false;
  redis.on("reconnecting", () => {
    if (!lost) logger.warn(`The connection to ${address} is lost. Trying until it is back.`);
    lost = true;
  });
  redis.on("ready", () => {
    logger.note(`Connected to ${address} again.`);
    lost = false;
  });
  return { redis, subscriber, address, close };
}

/** Redis refuses commands when it is full or read-only, which is no fault of patchbench. Other errors pass unchanged. */
export function asUserError(error: unknown, { address }: Connection): unknown {
  const refused = error instanceof Error && error.name === "ReplyError";
  return refused ? new UserError(`Redis at ${address} refused a command: ${error.message}`) : error;
}

function readAddress(given: string): { address: string; options: RedisOptions } {
  const url = /^rediss?:\/\/\S+$/.test(given) ? URL.parse(given) : null;
  if (!url?.hostname || url.port === "0" || url.search || url.hash || !/^\/?\d{0,5}$/.test(url.pathname)) {
    // The value is not quoted, since it may hold a password.
    throw new UserError(
      `--queue takes redis://HOST[:PORT][/DATABASE], or rediss:// for TLS. Put the password in ${PASSWORD_VARIABLE}.`,
    );
  }
  const password = decodePercents(url.password) || process.env[PASSWORD_VARIABLE]?.replace(/[\r\n]+$/, "") || undefined;
  if (url.username && !password)
    throw new UserError(`--queue names a user, and no password. Put the password in ${PASSWORD_VARIABLE}.`);
  const host = url.hostname.replace(/^\[|\]$/g, "");
  // Services that share an address tell their servers apart by the name, and a number is not allowed as one.
  const servername = /^[\d.]+$|:/.test(host) ? undefined : host;
  return {
    address: `${url.protocol}//${url.host}${url.pathname}`,
    options: {
      host,
      port: Number(url.port || 6379),
      db: Number(url.pathname.slice(1)),
      username: decodePercents(url.username) || undefined,
      password,
      tls: url.protocol === "rediss:" ? { servername } : undefined,
    },
  };
}

function explain(error: unknown, address: string, { password, tls }: RedisOptions): string {
  const message = error instanceof Error ? error.message : "";
  const code = codeOf(error) ?? (error instanceof Error ? "" : "ETIMEDOUT");
  if (/NOAUTH|WRONGPASS|invalid password/i.test(message)) {
    return `Redis at ${address} ${password ? "refused the password" : "needs a password"}. Set ${PASSWORD_VARIABLE}.`;
  }
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    return `The certificate of ${address} is not trusted (${code}). It must name that host, and a private authority goes in NODE_EXTRA_CA_CERTS.`;
  }
  if (code === "ECONNREFUSED") return `No Redis listens at ${address}. Start it, or check the host and the port.`;
  if (/ENOTFOUND|EAI_AGAIN/.test(code)) return `The host of ${address} is not known. Check its name.`;
  // A server that does not know a command repeats its arguments.
  const said = password ? message.replaceAll(password, "[redacted]") : message;
  if (error instanceof Error && error.name === "ReplyError") return `Redis at ${address} cannot be used: ${said}`;
  const what = code === "ETIMEDOUT" ? `no answer in ${PATIENCE_SECONDS} s` : code || said.split("\n")[0];
  return `No Redis answers at ${address} (${what}). Check the host and the port, and whether it is ${tls ? "redis://, without" : "rediss://, with"} TLS.`;
}
