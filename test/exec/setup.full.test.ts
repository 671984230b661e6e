import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { UNCONFINED } from "../../src/exec/sandbox/sandbox.js";
import { folderWith } from "../support/folders.js";
import { openExecutor } from "./open-executor.js";
import { BUBBLEWRAP, LANDLOCK } from "./sandboxes.js";

afterEach(() => vi.unstubAllEnvs());

function counting(sandbox = BUBBLEWRAP) {
  const setups: string[] = [];
  return { setups, ...openExecutor(sandbox, { onSetup: (command) => setups.push(command) }) };
}

describe.each([
  ["bubblewrap", BUBBLEWRAP],
  ["Landlock", LANDLOCK],
  ["no sandbox", UNCONFINED],
])("%s", (_where, sandbox) => {
  it("runs once, and no run changes what the next one gets", async () => {
    const { workspace, run, setups } = counting(sandbox);
    const place = workspace(
      {},
      {},
      "mkdir -p node_modules/a target; echo one | tee node_modules/a/x node_modules/y ~/z",
    );
    const look = "find . ~/z -type f | sort | xargs grep .";
    const first = (await run(place, look)).stdout;
    expect(first).toBe("./node_modules/a/x:one\n./node_modules/y:one\n/trial/home/z:one\n");
    for (const damage of [
      "touch -r node_modules/y t; echo two > node_modules/y; touch -r t node_modules/y; echo two > ~/z",
      "mkdir node_modules/.vite; echo c | tee node_modules/.vite/c target/c; rm -r node_modules/a",
      "mv node_modules elsewhere; ln -s elsewhere node_modules; chmod 0 target",
    ]) {
      expect((await run(place, `set -e; ${damage}`)).exitCode).toBe(0);
      expect((await run(place, look)).stdout).toBe(first);
    }
    expect(setups).toHaveLength(1);
  });

  it("keeps runs at the same time apart, with workspace links that lead to their own packages", async () => {
    const { workspace, run } = openExecutor(sandbox);
    const setup = 'mkdir node_modules; ln -s ../lib node_modules/near; ln -s "$PWD/lib" node_modules/far';
    const place = workspace({ "lib/a": "start" }, {}, setup);
    const runs = ["1", "2", "3"].map((text) =>
      run(place, "cat node_modules/near/a node_modules/far/a", { "lib/a": text }),
    );
    expect((await Promise.all(runs)).map(({ stdout }) => stdout)).toEqual(["11", "22", "33"]);
  });

  it("makes a venv that works, whose editable install is the copy's own code", async () => {
    const { workspace, run } = openExecutor(sandbox);
    const setup = `python3 -m venv --without-pip env && echo "$PWD/src" > "$(echo env/lib/*/site-packages)/own.pth"
      printf '#!%s\\nimport cart; print(cart.total)\\n' "$PWD/env/bin/python" > env/bin/total && chmod +x env/bin/total`;
    const place = workspace({ "src/cart.py": "total = 1" }, {}, setup);
    const ended = await run(place, "total; . env/bin/activate; python -c 'import cart; print(cart.total)'", {
      "src/cart.py": "total = 2",
    });
    expect([ended.stdout, ended.stderr]).toEqual(["2\n2\n", ""]);
  });

  it("hands its downloads to the next setup, and to no test", async () => {
    const { workspace, run } = openExecutor(sandbox);
    const setup = (name: string) => `touch "$PATCHBENCH_DOWNLOADS/${name}"; ls "$PATCHBENCH_DOWNLOADS" > seen`;
    const look = 'cat seen; ls ..; echo "$PATCHBENCH_DOWNLOADS"';
    expect((await run(workspace({}, {}, setup("a")), look)).stdout).toBe("a\nhome\nrepo\ntmp\n\n");
    expect((await run(workspace({}, {}, setup("b")), look)).stdout).toBe("a\nb\nhome\nrepo\ntmp\n\n");
  });

  it("shows git a commit with a version, and the tests no .git", async () => {
    const { workspace, run } = openExecutor(sandbox);
    const place = workspace({ a: "" }, {}, "git describe --tags --dirty > version");
    expect((await run(place, "cat version; ls -A")).stdout).toBe("v999.0.0\na\nversion\n");
  });

  it("lays the run's files over what setup left, and writes through none of its links", async () => {
    const { workspace, run } = openExecutor(sandbox);
    const outside = folderWith();
    const place = workspace({ a: "start" }, {}, `echo setup | tee a made; ln -s ${outside} out`);
    const ended = await run(place, "cat a made out/b", { made: "-mine", "out/b": "-too" });
    expect([ended.stdout, readdirSync(outside)]).toEqual(["start-mine-too", []]);
  });
});

it("has the network, which the tests do not", async () => {
  const server = createServer((_request, response) => response.end("package")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const get = `node -e 'fetch("${url}").then((r) => r.text()).then(console.log, () => console.log("no network"))'`;
  const { workspace, run } = openExecutor(BUBBLEWRAP);
  expect((await run(workspace({}, {}, `${get} > got`), `cat got; ${get}`)).stdout).toBe("package\nno network\n");
});

it("gets mirrors, proxies and certificates, and no key or token", async () => {
  const home = folderWith({
    ".npmrc": "registry=http://127.0.0.1:9/npm/\r\n//127.0.0.1:9/npm/:_authToken=secret-1\r\n",
    ".config/pip/pip.conf": "[global]\nindex-url = http://me:mirror-password@127.0.0.1:9/pip\n",
    ".cargo/config.toml":
      '[env]\nKEY = "secret-2"\n[registries.own]\nindex = "http://127.0.0.1:9/crates"\ntoken = "secret-3"\n',
    ".m2/settings.xml": "<settings><servers>secret-4</servers><mirrors>maven-mirror</mirrors></settings>",
    "ca.pem": "a certificate",
  });
  const variables = { HOME: home, HTTPS_PROXY: "http://127.0.0.1:9/proxy", SSL_CERT_FILE: `${home}/ca.pem` };
  const secrets = { OPENAI_API_KEY: "secret-5", NPM_TOKEN: "secret-6", npm_config__authToken: "secret-7" };
  const unset = ["XDG_CONFIG_HOME", "CARGO_HOME", "PIP_CONFIG_FILE", "NPM_CONFIG_USERCONFIG"].map((name) => [name, ""]);
  const listed = { PATCHBENCH_SETUP_ENV: "OWN_TOKEN", OWN_TOKEN: "listed-token" };
  for (const [name = "", value] of [...Object.entries({ ...variables, ...secrets, ...listed }), ...unset]) {
    vi.stubEnv(name, value);
  }
  const { workspace, run } = openExecutor(BUBBLEWRAP);
  const look = "env; find ~ -type f | xargs cat";
  const place = workspace({}, {}, `{ ${look}; cat "$SSL_CERT_FILE"; } > seen`);
  const inSetup = (await run(place, "cat seen")).stdout;
  const inTests = (await run(place, look)).stdout;
  for (const text of [
    "9/npm/",
    "mirror-password@",
    "9/crates",
    "maven-mirror",
    "9/proxy",
    "a certificate",
    "listed-token",
  ]) {
    expect(inSetup).toContain(text);
  }
  expect(inSetup).not.toContain("secret-");
  expect(inTests).not.toMatch(/secret-|mirror-password|listed-token|9\/proxy/);
});
