import { XMLParser } from "fast-xml-parser";
import { describeFailure } from "./failure.js";
import type { ReportedTest } from "./report.js";

interface Element {
  [child: string]: Element[] | string | undefined;
}

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  alwaysCreateTextNode: true,
  parseTagValue: false,
  htmlEntities: true,
  isArray: (_name, _path, _leaf, isAttribute) => !isAttribute,
});

/** The test cases of a JUnit XML report. One that cannot be read has none. */
export function readJunit(xml: string): ReportedTest[] {
  // In a report that was cut off, the last case would seem to have passed.
  if (!/<\/testsuites?\s*>/.test(xml.slice(xml.lastIndexOf("<testcase")))) return [];
  try {
    return casesIn(parser.parse(xml));
  } catch {
    return [];
  }
}

function casesIn(element: Element): ReportedTest[] {
  const suites = [...children(element, "testsuites"), ...children(element, "testsuite")];
  return [...children(element, "testcase").map(readCase), ...suites.flatMap(casesIn)];
}

function readCase(element: Element): ReportedTest {
  const [failure] = [...children(element, "failure"), ...children(element, "error")];
  const skipped = children(element, "skipped").length > 0;
  return {
    name: [element["@classname"], element["@name"]].filter(Boolean).join(" > "),
    passed: !failure && !skipped,
    skipped,
    message: failure && describeFailure(String(failure["@message"] || failure["#text"] || "")),
  };
}

function children(element: Element, name: string): Element[] {
  const found = element[name];
  return Array.isArray(found) ? found : [];
}
