/** A way to run a command that is kept from the user's files and from the network. */
export interface Sandbox {
  name: string;
  /** False only for `UNCONFINED`. */
  confines: boolean;
  /** Whether a mount appears at its `inside` path. If not, commands see the host's own paths. */
  remapsPaths: boolean;
  /** The command line that runs `argv` with this view. Killing its process group ends the command. */
  wrap(view: View, argv: CommandLine): CommandLine;
  /** Matches the whole error output of a sandbox that did not get as far as the command. */
  startFailure?: RegExp;
  /** The sandboxes that were tried first, each with its cause and its fix. */
  passedOver?: string[];
}

/** One kind of sandbox. To add one, write a file that exports this, and list it in `sandbox.ts`. */
export interface Backend {
  name: string;
  platform: NodeJS.Platform;
  /** The sandbox, still unproven, or a sentence on what is missing. */
  open(): Promise<Sandbox | string>;
  /** What the user can do, on this system, about the reason for which it cannot be used. */
  fix(reason: string): string;
}

export type CommandLine = [program: string, ...args: string[]];

/** A file or folder of the host, and where it appears in a sandbox that remaps paths. */
export interface Mount {
  host: string;
  inside: string;
}

/** What a confined command can reach besides the system's programs. */
export interface View {
  writable: Mount[];
  readOnly: Mount[];
  /** The working folder, as the command sees it. */
  cwd: string;
  /** The whole network is open. */
  network?: boolean;
  /** The command may serve this port of the loopback, and connect to the Unix sockets in this folder of the host. */
  relay?: { port: number; sockets: string };
  /** Where processes have a namespace, the command is its first one, and must reap its children. */
  init?: boolean;
}
