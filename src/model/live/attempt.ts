import { readUnfinished } from "../protocols/read-reply.js";
import type { HttpResponse } from "../types.js";
import type { Endpoint } from "./endpoint.js";
import { type HttpRequest, send } from "./http.js";

export interface Limits {
  /** Seconds that one attempt may take. */
  requestTimeout?: number;
  /** Milliseconds of silence that end a response once its body has begun. */
  stallMs: number;
  /** Bytes of one response, decompressed. */
  maxBytes: number;
  /** Characters of one reply's text. */
  maxCharacters: number;
}

export interface Attempt extends HttpResponse {
  header(name: string): string | undefined;
  /** The response passed a limit of size, and the rest of it was not read. */
  endless: boolean;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Sends a request once and buffers the response, whatever its status. Throws if the connection fails or a time limit passes. */
export async function attempt(endpoint: Endpoint, request: HttpRequest, limits: Limits): Promise<Attempt> {
  const stop = new AbortController();
  const signal = AbortSignal.any([request.signal, stop.signal]);
  const stopAfter = (ms: number, why: string): NodeJS.Timeout =>
    setTimeout(() => stop.abort(new Error(why)), Math.min(ms, LONGEST_TIMER_MS));
  const seconds = limits.requestTimeout;
  const deadline = seconds ? stopAfter(seconds * 1000, `timed out after ${seconds} s (--request-timeout)`) : undefined;
  let stall: NodeJS.Timeout | undefined;
  try {
    const { status, header, body } = await send(endpoint, { ...request, signal });
    const chunks: Buffer[] = [];
    let size = 0;
    let endless = false;
    let nextCheck = Math.min(limits.maxCharacters, limits.maxBytes);
    for await (const chunk of body) {
      stall = stall?.refresh() ?? stopAfter(limits.stallMs, `the stream stalled for ${limits.stallMs / 1000} s`);
      chunks.push(chunk);
      size += chunk.length;
      if (size <= nextCheck) continue;
      // Reading the stream again each time it has grown by half keeps the work linear.
      nextCheck = Math.min(size * 1.5, limits.maxBytes);
      const soFar = endpoint.protocol && readUnfinished(endpoint.protocol, Buffer.concat(chunks));
      endless = size > limits.maxBytes || (soFar?.text.length ?? 0) > limits.maxCharacters;
      if (endless) break;
    }
    const contentType = header("content-type") ?? "application/json";
    return { status, contentType, body: Buffer.concat(chunks), header, endless };
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(deadline);
    clearTimeout(stall);
  }
}
