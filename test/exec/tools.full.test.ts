import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { provideTools } from "../../src/exec/tools.js";
import { folderWith } from "../support/folders.js";

const real = (await provideTools(["vdmj", "z3"])).env;
const JAR = readFileSync(real.VDMJ_JAR);
const CACHED = "tools/vdmj-4.6.0.jar";

afterEach(() => vi.unstubAllEnvs());

/** The module as a new process would find it: an empty cache, and only these programs on PATH. */
async function machine(programs: Record<string, string>, env: Record<string, string> = {}, cached = {}) {
  const bin = folderWith();
  const cache = folderWith(cached);
  for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(bin, name));
  const blank = { JAVA_HOME: "", VDMJ_JAR: "", PATCHBENCH_MAVEN_REPOSITORY: "" };
  for (const [name, value] of Object.entries({ ...blank, PATH: bin, PATCHBENCH_CACHE: cache, ...env })) {
    vi.stubEnv(name, value);
  }
  vi.resetModules();
  return { ...(await import("../../src/exec/tools.js")), cache };
}

async function repository(status: number, body: Buffer | string) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(status, { connection: "close" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/maven/`;
  return { requests, env: { PATCHBENCH_MAVEN_REPOSITORY: url } };
}

test("VDMJ is fetched once, on first use and not for its status", async () => {
  const { requests, env } = await repository(200, JAR);
  const tools = await machine({ java: real.JAVA }, env);
  expect(await tools.toolStatus("vdmj")).toEqual({ ok: true, detail: expect.stringMatching(/on first use; Java \d+/) });
  expect(requests).toEqual([]);

  const lines: string[] = [];
  const [provided] = await Promise.all([1, 2].map(() => tools.provideTools(["vdmj"], (line) => lines.push(line))));
  expect(requests).toEqual(["/maven/dk/au/ece/vdmj/vdmj/4.6.0/vdmj-4.6.0.jar"]);
  expect(lines).toEqual(["Fetching VDMJ 4.6.0 from PATCHBENCH_MAVEN_REPOSITORY"]);
  expect(provided.env.VDMJ_JAR).toBe(join(tools.cache, CACHED));
  expect(provided.mounts).toContain(provided.env.VDMJ_JAR);
});

test("a damaged copy in the cache is replaced", async () => {
  const tools = await machine({ java: real.JAVA }, (await repository(200, JAR)).env, { [CACHED]: JAR.subarray(0, 99) });
  await tools.provideTools(["vdmj"]);
  expect(readFileSync(join(tools.cache, CACHED)).equals(JAR)).toBe(true);
});

test.each([
  [200, /is not vdmj-4.6.0.jar: its SHA-256 is/],
  [404, /could not be fetched .*answered 404\nInstall Maven/],
])("a wrong download (status %i) is refused, and leaves nothing behind", async (status, message) => {
  const tools = await machine({ java: real.JAVA }, (await repository(status, "a login page")).env);
  await expect(tools.provideTools(["vdmj"])).rejects.toMatchObject({
    name: "UserError",
    message: expect.stringMatching(message),
  });
  expect(readdirSync(join(tools.cache, "tools"))).toEqual([]);
});

test("the user's own jar is used where it lies, if its checksum is right", async () => {
  const folder = folderWith({ "right.jar": JAR, "wrong.jar": "PK" });
  const given = (name: string) => machine({ java: real.JAVA }, { VDMJ_JAR: join(folder, name) });
  const tools = await given("right.jar");
  expect((await tools.provideTools(["vdmj"])).env.VDMJ_JAR).toBe(join(folder, "right.jar"));
  expect(existsSync(join(tools.cache, "tools"))).toBe(false);
  await expect((await given("wrong.jar")).provideTools(["vdmj"])).rejects.toThrow(/^VDMJ_JAR .* its SHA-256 is/);
  await expect((await given("absent.jar")).provideTools(["vdmj"])).rejects.toThrow(/cannot be read/);
});

test.each([
  ["Z3", "z3", {}, /no z3 on PATH.*apt-get install z3/],
  ["Java", "vdmj", {}, /Java 11 or later.*apt-get install/],
  ["Maven", "vdmj", { java: real.JAVA }, /no mvn on PATH.*PATCHBENCH_MAVEN_REPOSITORY.*VDMJ_JAR/],
])("without %s, the error and the status say how to get it", async (_, name, programs, message) => {
  const tools = await machine(programs);
  await expect(tools.provideTools([name])).rejects.toThrow(message);
  expect(await tools.toolStatus(name)).toEqual({ ok: false, detail: expect.stringMatching(message) });
});

test("an unknown tool gets a suggestion, and no tool needs nothing", async () => {
  const tools = await machine({});
  await expect(tools.provideTools(["vdm"])).rejects.toThrow("Did you mean vdmj?");
  expect(await tools.provideTools([])).toEqual({ mounts: [], env: {} });
});
