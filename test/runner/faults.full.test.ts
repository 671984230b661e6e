import { appendFileSync, readdirSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test, vi } from "vitest";
import { seeded } from "../../src/scripted/random.js";
import { openRun } from "../../src/store/open.js";
import { block, cartProject, LABEL, missing, QUANTITY, RIGHT_BLOCKS, rightAnswer } from "../support/cart.js";
import { MAIN, patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { descendantsOf, describeProcess } from "../support/processes.js";
import { loggedIds } from "../support/run-folder.js";
import { serve } from "../support/serve.js";

const RAW = ["run", "shop", "-m", "openai/m", "--arm", "raw", "--out", "out"];
const eventually = (check: () => void) => vi.waitFor(check, { timeout: 300_000 });

test("after kill -9 at random moments, --resume loses and doubles nothing, and asks again only what was in flight", async () => {
  const random = seeded("kill");
  let killAt = 0;
  let running: ReturnType<typeof patchbench> | undefined;
  const { env, requests } = await serve((chat, { index }) => {
    const victim = running;
    if (index === killAt) setTimeout(() => victim?.kill("SIGKILL"), random.below(25));
    // A different file each time, so that tests are running too when the kill comes.
    return rightAnswer(chat).replace("Shown", `Shown ${index}`);
  });
  const cwd = cartProject();
  const args = [...RAW, "--samples", "40", "-j", "2", "--resume"];
  const kills = 5;
  for (let kill = 0; kill < kills; kill += 1) {
    killAt = requests.length + random.below(4);
    running = patchbench(args, { cwd, env });
    expect((await running).signal).toBe("SIGKILL");
  }
  killAt = -1;
  const { trials } = await patchbenchJson(args, { cwd, env });
  expect(trials.map(({ verdict }) => verdict)).toEqual(Array(40).fill("pass"));
  for (const type of ["reply", "recording", "scoring"] as const)
    expect(loggedIds(join(cwd, "out"), type).sort()).toEqual(trials.map(({ id }) => id).sort());
  expect(requests.length).toBeLessThanOrEqual(40 + 2 * kills);
});

test("Ctrl-C and kill -9 leave no process, and what a killed run leaves on disk the next one clears", async () => {
  const lost = block(missing(QUANTITY)) + block(missing(LABEL));
  const { env, requests } = await serve((_, { index }) => [lost, () => {}, () => {}, RIGHT_BLOCKS][index]);
  const temporary = folderWith();
  const options = { cwd: cartProject(), env: { ...env, TMPDIR: temporary } };
  const args = ["run", "shop", "-m", "openai/m", "--arm", "aider:diff", "--out", "my run"];
  const stop = async (extra: string[], asked: number, signal: NodeJS.Signals) => {
    const running = patchbench([...args, ...extra], options);
    await Promise.race([
      eventually(() => expect(requests).toHaveLength(asked)),
      running.then(({ stderr }) => expect.unreachable(stderr)),
    ]);
    const started = descendantsOf(running.pid ?? 0);
    expect(started.map(({ command }) => command).join()).toContain("launcher.py");
    running.kill(signal);
    const result = await running;
    await eventually(() => expect(started.flatMap(({ pid }) => describeProcess(pid) ?? [])).toEqual([]));
    return result;
  };

  const interrupted = await stop([], 2, "SIGINT");
  expect([interrupted.exitCode, readdirSync(temporary)]).toEqual([130, []]);
  expect(interrupted.stderr).toMatch(
    /\n {2}patchbench run shop -m openai\/m --arm aider:diff --out 'my run' --resume\n$/,
  );

  await stop(["--resume", "--sandbox", "off"], 3, "SIGKILL");
  expect(readdirSync(temporary)).toHaveLength(1);
  expect((await patchbenchJson([...args, "--resume"], options)).trials).toMatchObject([
    { verdict: "pass", firstVerdict: "format" },
  ]);
  expect([requests.length, readdirSync(temporary)]).toEqual([4, []]);
});

test("each fault of an endpoint is retried, and one that stays is an error", async () => {
  const faults: Array<(response: ServerResponse) => void> = [
    (response) => response.writeHead(429, { "retry-after": "0" }).end("slow down"),
    (response) => response.writeHead(500).end("oops"),
    (response) => response.socket?.resetAndDestroy(),
    (response) =>
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .write('data: {"choices":[{"delta":{"content":"src"}}]}\n\n'),
    (response) => response.writeHead(200).end("<html>garbage"),
  ];
  const { env, requests } = await serve((chat, { body, index }) => {
    const { seed } = JSON.parse(body.toString());
    return seed === 1 && index >= faults.length ? rightAnswer(chat) : faults[index % faults.length];
  });
  const options = { cwd: cartProject(), env: { ...env, PATCHBENCH_RETRY_DELAYS: "0,0,0,0,0" } };
  const { trials } = await patchbenchJson(
    [...RAW, "--samples", "2", "--seed", "1", "--request-timeout", "3"],
    options,
    3,
  );
  expect(trials.map(({ verdict }) => verdict)).toEqual(["pass", "error"]);
  expect(requests.length).toBeGreaterThanOrEqual(12);
});

test("a full disk stops the run with a clear message, and it goes on once there is room", async () => {
  const { env, requests } = await serve(
    (chat, { index }) => `${"Filler. ".repeat(1000)}${index}\n\n${rightAnswer(chat)}`,
  );
  const cwd = cartProject({}, { "disk/.keep": "" });
  const run = `"$0" "$1" run shop -m openai/m --arm raw --samples 30 --out disk/out --sandbox off --resume --format json`;
  const script = `mount -t tmpfs -o size=400k none disk && { ${run} 2>first.log; echo $? >>first.log; mount -o remount,size=50m disk && ${run}; }`;
  const { stdout } = await execa(
    "unshare",
    ["--map-root-user", "--mount", "sh", "-c", script, process.execPath, MAIN],
    { cwd, env },
  );
  expect(readFileSync(join(cwd, "first.log"), "utf8")).toMatch(/error: The disk is full[\s\S]*--resume.*\n2\n$/);
  expect(JSON.parse(stdout).trials.map(({ verdict }) => verdict)).toEqual(Array(30).fill("pass"));
  expect(requests.length).toBeLessThanOrEqual(31);
});

test("a second run on the same folder is refused, and the first is unharmed", async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  const { env, requests } = await serve((chat) => held.then(() => rightAnswer(chat)));
  const options = { cwd: cartProject(), env };
  const first = patchbenchJson(RAW, options);
  await eventually(() => expect(requests).toHaveLength(1));
  const second = await patchbench([...RAW, "--resume"], options);
  release();
  expect([second.exitCode, second.stderr]).toEqual([
    2,
    expect.stringMatching(/^error: Another patchbench is writing to/),
  ]);
  expect([(await first).trials[0].verdict, requests.length]).toEqual(["pass", 1]);
});

describe("a damaged folder", () => {
  async function finished() {
    const { env, requests } = await serve();
    const options = { cwd: cartProject(), env };
    await patchbenchJson([...RAW, "--samples", "2"], options);
    return { options, requests, folder: join(options.cwd, "out"), log: join(options.cwd, "out/trials.jsonl") };
  }

  test("with a torn last line opens with a warning, and is mended by --resume without a request", async () => {
    const { options, requests, log } = await finished();
    truncateSync(log, readFileSync(log).length - 50);
    expect((await patchbenchJson(["report", "out"], options)).trials).toHaveLength(1);
    for (const command of ["report", "report --format json", "report --format junit", "trials"]) {
      const { stdout, stderr } = await patchbench([...command.split(" "), "out"], options);
      expect(stdout + stderr, command).toContain("trials.jsonl:6 is cut off");
    }
    expect((await patchbenchJson([...RAW, "--resume"], options)).trials).toHaveLength(2);
    expect([requests.length, openRun(join(options.cwd, "out")).warnings]).toEqual([2, []]);
  });

  test("with a missing blob still reports, and says which blob where it is needed", async () => {
    const { options, folder } = await finished();
    const [{ recording }] = openRun(folder).trials;
    const { reply } = recording.rounds[0];
    rmSync(join(folder, "blobs", reply.slice(0, 2), reply));
    expect((await patchbenchJson(["report", "out"], options)).trials).toHaveLength(2);
    const { exitCode, stderr } = await patchbench(["show", "out", recording.job.id], options);
    expect([exitCode, stderr]).toEqual([
      2,
      expect.stringMatching(new RegExp(`^error: The run lacks the blob .*${reply}`)),
    ]);
  });

  test("from a newer format is refused, and left as it is", async () => {
    const { options, folder } = await finished();
    const newer = readFileSync(join(folder, "run.json"), "utf8").replace(/"formatVersion": \d+/, '"formatVersion": 99');
    writeFileSync(join(folder, "run.json"), newer);
    for (const args of [
      ["report", "out"],
      [...RAW, "--resume"],
    ]) {
      expect((await patchbench(args, options)).stderr).toMatch(/^error: .* is in run format 99.*Upgrade patchbench/);
    }
    expect(readFileSync(join(folder, "run.json"), "utf8")).toBe(newer);
  });

  test("cannot lead a path or a write out of itself", async () => {
    const { options, folder, log } = await finished();
    const line =
      readFileSync(log, "utf8")
        .split("\n")
        .find((each) => each.includes('"type":"recording"')) ?? "";
    appendFileSync(log, `${line.replaceAll('"src/cart.js"', '"../../escape.js"')}\n`);
    expect(openRun(folder).warnings).toEqual([expect.stringContaining("is no valid entry")]);
    const outside = folderWith();
    symlinkSync(outside, join(folder, "blobs", "zz"));
    const { exitCode, stderr } = await patchbench([...RAW, "--resume", "--samples", "3"], options);
    expect([exitCode, stderr, readdirSync(outside)]).toEqual([2, expect.stringContaining("is a symbolic link"), []]);
  });

  test("is read by report, show, trials and compare without running any of it", async () => {
    const { options, folder } = await finished();
    const trace = join(folderWith(), "trace");
    const { id } = openRun(folder).trials[0].recording.job;
    const commands = `"$0" "$1" report out --format html; "$0" "$1" show out "$2"; "$0" "$1" trials out; "$0" "$1" compare out out --by run; true`;
    await execa(
      "strace",
      ["-f", "-qq", "-e", "trace=execve", "-o", trace, "/bin/sh", "-c", commands, process.execPath, MAIN, id],
      options,
    );
    const programs = [...readFileSync(trace, "utf8").matchAll(/execve\("([^"]+)"/g)].map(([, program]) => program);
    // esbuild bundles the page's own script.
    const others = programs.filter((program) => !program.endsWith("/bin/esbuild"));
    expect(others).toEqual(["/bin/sh", ...Array(4).fill(process.execPath)]);
  });
});
