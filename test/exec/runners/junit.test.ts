import { expect, it } from "vitest";
import { readJunit } from "../../../src/exec/runners/reports/junit.js";

it("reads passes, failures, errors and skips from nested suites", () => {
  const xml = `\ufeff<?xml version="1.0"?>\r\n<testsuites><testsuite name="all">
    <testcase classname="cart" name="a &amp; b"/>
    <testcase classname="cart" name="007"><failure message="#x1B[91m1#x1B[39;49;00m &lt; 2&#10;again">trace</failure></testcase>
    <testsuite name="inner">
      <testcase name="crashes"><error><![CDATA[<boom>]]></error></testcase>
      <testcase name="bare"><failure/></testcase>
      <testcase name="later"><skipped/></testcase>
    </testsuite></testsuite></testsuites>`;
  expect(readJunit(xml)).toEqual([
    { name: "cart > a & b", passed: true, skipped: false },
    { name: "cart > 007", passed: false, skipped: false, message: "1 < 2\nagain" },
    { name: "crashes", passed: false, skipped: false, message: "<boom>" },
    { name: "bare", passed: false, skipped: false, message: "" },
    { name: "later", passed: false, skipped: true },
  ]);
});

it("reads a large report with many entities", () => {
  const cases = '<testcase name="&quot;a&quot; &gt; &#98;"/>'.repeat(3000);
  const checks = readJunit(`<testsuite>${cases}</testsuite>`);
  expect([checks.length, checks.at(-1)?.name]).toEqual([3000, '"a" > b']);
});

it.each(["", "no XML", '<testsuite><testcase name="cut off">', '<testsuite><testcase name="cut'])(
  "finds no check in %j",
  (xml) => expect(readJunit(xml)).toEqual([]),
);
