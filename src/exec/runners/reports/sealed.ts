/** A seal, and under it a test or a plan, as the hooks write them. */
const RECORD = /# (\d+) (\d+)\n((?:ok|not ok|1\.\.)[^\n]*\n)( {2}---\n[^\n]*\n {2}\.\.\.\n)?/g;

/**
 * The TAP that the hooks wrote, without what the code under test added to their file or changed in it.
 *
 * A seal is a serial number, and a checksum of that and of the result. It leaves out the test's name, since the host's
 * paths have been taken out of that by now. It is no secret: code that knows of it could as well call the hooks.
 */
export function sealedRecords(text: string): string {
  const records = new Map<string, string>();
  for (const [, serial = "", seal, line = "", details = ""] of text.matchAll(RECORD)) {
    const isSealed = Number(seal) === checksum(`${kindOf(line)} ${serial}`);
    if (isSealed && !records.has(serial)) records.set(serial, line + details);
  }
  return [...records.values()].join("");
}

function kindOf(line: string): string {
  if (line.startsWith("1..")) return "plan";
  if (line.startsWith("not ok")) return "failed";
  return line.endsWith(" # SKIP\n") ? "skipped" : "passed";
}

function checksum(text: string): number {
  let sum = 0;
  for (const letter of text) sum = (sum * 8191 + letter.charCodeAt(0)) % 999_999_937;
  return sum;
}
