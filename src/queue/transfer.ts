import type { Redis } from "ioredis";
import { z } from "zod";
import { type Blobs, blobId } from "../schema/blobs.js";
import { blobIdSchema } from "../schema/tree.js";
import { KEEP_SECONDS } from "./run-keys.js";

/** A blob did not arrive as it was sent. */
export class TransferError extends Error {
  override readonly name = "TransferError";
}

/** Copies blobs into a hash in Redis. */
export async function sendBlobs(redis: Redis, key: string, ids: Iterable<string>, from: Blobs): Promise<void> {
  await Promise.all(
    [...new Set(ids)].map((id) => Promise.all([redis.hset(key, id, from.get(id)), redis.expire(key, KEEP_SECONDS)])),
  );
}

/** Copies the blobs that `to` lacks from a hash in Redis. */
export async function fetchBlobs(redis: Redis, key: string, ids: Iterable<string>, to: Blobs): Promise<void> {
  const wanted = [...new Set(ids)].filter((id) => !holds(to, id));
  const contents = await Promise.all(wanted.map((id) => redis.hgetBuffer(key, id)));
  for (const [index, content] of contents.entries()) {
    if (!content || blobId(content) !== wanted[index])
      throw new TransferError(`The blob ${wanted[index]} is ${content ? "damaged in" : "missing from"} Redis.`);
    to.put(content);
  }
}

/** The ids of the blobs that a record names. They are found by its schema, so a field that is added needs no word here. */
export function blobsIn(schema: unknown, value: unknown): string[] {
  if (schema === blobIdSchema) return typeof value === "string" ? [value] : [];
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault)
    return blobsIn(schema.unwrap(), value);
  if (typeof value !== "object" || value === null) return [];
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => blobsIn(option, value));
  if (schema instanceof z.ZodArray) return Object.values(value).flatMap((item) => blobsIn(schema.element, item));
  if (schema instanceof z.ZodRecord) return Object.values(value).flatMap((item) => blobsIn(schema.valueType, item));
  if (schema instanceof z.ZodObject)
    return Object.entries(value).flatMap(([key, field]) => blobsIn(schema.shape[key], field));
  return [];
}

function holds(blobs: Blobs, id: string): boolean {
  try {
    blobs.get(id);
    return true;
  } catch {
    return false;
  }
}
