export type Progress = (line: string) => void;

/** What a sandboxed command needs in order to call a tool. */
export interface Provided {
  /** Paths of the host, to be bound read-only at the same place. */
  mounts: string[];
  env: Record<string, string>;
}

/** A program that a step's check calls. Both methods throw a `UserError` that says how to get a missing tool. */
export interface OutsideTool {
  provide(progress: Progress): Promise<Provided>;
  /** One line on what was found. Downloads nothing. */
  describe(): Promise<string>;
}
