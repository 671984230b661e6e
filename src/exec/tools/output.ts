import { execa } from "execa";

/** What a program prints on both streams, or `undefined` if it fails. */
export async function printedBy(program: string, args: string[]): Promise<string | undefined> {
  const { failed, all } = await execa(program, args, { all: true, reject: false, stdin: "ignore", timeout: 60_000 });
  return failed ? undefined : all;
}
