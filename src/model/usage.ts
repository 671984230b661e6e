import type { WireRequest } from "./types.js";

const USAGE = '"stream_options":{"include_usage":true}';

/** An OpenAI stream reports its tokens only when asked, and Aider does not ask. Every byte of the request is kept. */
export function askForUsage(request: WireRequest): WireRequest {
  if (request.protocol !== "openai") return request;
  const fields = fieldsOf(request);
  if (fields.stream !== true || "stream_options" in fields) return request;
  const end = request.body.lastIndexOf("}");
  const body = Buffer.concat([request.body.subarray(0, end), Buffer.from(`,${USAGE}`), request.body.subarray(end)]);
  return { ...request, body };
}

/** The request for a server that refuses to be asked. */
export function withoutUsage(request: WireRequest): WireRequest {
  const { stream_options, ...rest } = fieldsOf(request);
  return stream_options === undefined ? request : { ...request, body: Buffer.from(JSON.stringify(rest)) };
}

function fieldsOf(request: WireRequest): Record<string, unknown> {
  return JSON.parse(request.body.toString());
}
