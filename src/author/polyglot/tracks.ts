import { shellWord } from "../../base/plain-text.js";

/** An exercise's text files, by path. */
export type Texts = Record<string, string>;

/** How one language's exercises are tested. */
export interface Track {
  programs: string[];
  /** Turns on the tests that Exercism leaves for the learner to turn on. */
  enable?(test: string): string;
  /** `files` take the place of the exercise's own. With no `command`, the bundled runner is used. */
  plan(texts: Texts, tests: string[]): { command?: string; report?: string; setup?: string; files?: Texts };
}

const GO_PACKAGES = "bufio bytes errors fmt io math/rand reflect regexp sort strconv strings sync testing time unicode";
const GO_IMPORTS = GO_PACKAGES.replace(/\S+/g, '_ "$&";');
const CPP = "c++ -std=c++17 -pthread";

export const TRACKS: Record<string, Track> = {
  cpp: {
    programs: ["c++"],
    // These are the flags of the exercise's CMakeLists.txt. Catch's `main` takes longest to compile, and never changes.
    plan: (texts) => ({
      setup: `${CPP} -c test/tests-main.cpp -o "$HOME/catch.o"`,
      command: `${CPP} -Wall -Wextra -Wpedantic -Werror -DEXERCISM_RUN_ALL_TESTS *.cpp "$HOME/catch.o"${usesTbb(texts)} -o tests && ./tests --reporter junit --out report.xml`,
      report: "report.xml",
    }),
  },
  go: {
    programs: ["go"],
    // With an empty cache, each run would compile the standard library again.
    plan: () => ({
      setup: `mkdir "$TMPDIR/warm" && cd "$TMPDIR/warm" && go mod init warm && echo 'package warm; import (${GO_IMPORTS})' > warm_test.go && go test`,
      command: "go test ./...",
    }),
  },
  java: {
    programs: ["javac", "mvn"],
    enable: (test) => test.replace(/^[ \t]*@Disabled\b.*\r?\n/gm, ""),
    plan: (texts) => ({
      files: { "pom.xml": pomOf(texts["build.gradle"] ?? "") },
      setup: 'mvn --batch-mode --quiet dependency:copy-dependencies -DoutputDirectory="$HOME/jars"',
      command: [
        `javac -encoding UTF-8 -cp "$HOME/jars/*" -d classes $(find src -name '*.java')`,
        'java -cp "classes:$HOME/jars/*" org.junit.platform.console.ConsoleLauncher execute --scan-classpath classes --disable-banner --disable-ansi-colors --reports-dir reports',
      ].join(" && "),
      report: "reports/TEST-junit-jupiter.xml",
    }),
  },
  javascript: {
    programs: ["npm"],
    enable: (test) => test.replace(/\bx(test|it|describe)(?=[(.])/g, "$1"),
    plan: (texts, tests) => ({
      files: { "package.json": jestManifest(texts["package.json"] ?? "{}") },
      setup: "npm install --no-audit --no-fund",
      command: `jest ${tests.map(shellWord).join(" ")}`,
    }),
  },
  python: { programs: ["python3"], plan: () => ({}) },
  rust: {
    programs: ["cargo"],
    plan(texts) {
      // Some references need crates that the stub does not list.
      const manifest = texts[".meta/Cargo-example.toml"] ?? texts["Cargo.toml"] ?? "";
      const hasCrates = /^\[(dev-)?dependencies\]\s*(#.*\s*)*[\w-]+\s*=/m.test(manifest);
      return {
        files: { "Cargo.toml": manifest },
        setup: hasCrates ? "cargo fetch && { cargo test --no-run || true; }" : undefined,
        command: "cargo test --offline --no-fail-fast -- --include-ignored",
      };
    },
  },
};

/** GCC's parallel algorithms call TBB where that is installed. */
function usesTbb(texts: Texts): string {
  return texts["CMakeLists.txt"]?.includes("TBB") ? " $(pkg-config --libs tbb 2>/dev/null)" : "";
}

/** Without the exercise's name and its linter, exercises have the same manifest and share one installation. */
function jestManifest(text: string): string {
  const { type, dependencies = {}, devDependencies = {} } = JSON.parse(text);
  const needed = Object.entries({ ...dependencies, ...devDependencies }).filter(
    ([name]) => !/eslint|^@types/.test(name),
  );
  return `${JSON.stringify({ private: true, type, devDependencies: Object.fromEntries(needed) }, null, 2)}\n`;
}

/** Maven fetches the jars that build.gradle lists. Gradle's wrapper would download Gradle, and start it for each run. */
function pomOf(gradle: string): string {
  const listed = [...gradle.matchAll(/mplementation\s+["']([\w.-]+:[\w.-]+:[\w.-]+)["']/g)].map(
    ([, name = ""]) => name,
  );
  const junit = ["org.junit.jupiter:junit-jupiter:5.10.0", "org.junit.platform:junit-platform-console:1.10.0"];
  const coordinates = (name: string): string =>
    name.replace(/(.*):(.*):(.*)/, "<groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version>");
  return [
    "<project>",
    `  <modelVersion>4.0.0</modelVersion>${coordinates("exercise:exercise:1")}`,
    "  <dependencies>",
    ...[...junit, ...listed].map((name) => `    <dependency>${coordinates(name)}</dependency>`),
    "  </dependencies>",
    "</project>\n",
  ].join("\n");
}
