import type { SandboxMode } from "../exec/sandbox/sandbox.js";
import type { JsonObject } from "../schema/job.js";

/** What `patchbench run` is asked for, named after its flags. What is left out is the resumed run's, or the default. */
export interface RunRequest {
  scenarios?: string[];
  tag?: string[];
  limit?: number;
  prompt?: string[];
  from?: string;
  verdict?: string[];
  cause?: string[];
  skipInvalid?: boolean;

  config?: string;
  model?: string[];
  temperature?: number | "none";
  seed?: number;
  context?: number;
  maxTokens?: number;
  requestTimeout?: number;
  modelParam?: JsonObject;
  samples?: number;

  arm?: string[];
  aider?: string;
  aiderArg?: string[];
  aiderConfig?: string;
  modelSettings?: string;
  editorModel?: string;
  read?: string[];
  testLoop?: boolean;
  tries?: number;
  cold?: boolean;

  jobs?: number;
  out?: string;
  resume?: boolean;
  sandbox?: SandboxMode;
  allowSetup?: boolean;
  maxCost?: number;
  /** Seconds. */
  maxTime?: number;
  queue?: string;
}
