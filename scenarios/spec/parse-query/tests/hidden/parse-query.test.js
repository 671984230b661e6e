import assert from "node:assert";
import { test } from "node:test";
import { parseQuery } from "../src/parse-query.js";

test("[happy] reads one pair", () => {
  assert.deepStrictEqual(parseQuery("name=ada"), { name: "ada" });
});
test("[happy] reads two pairs", () => {
  assert.deepStrictEqual(parseQuery("x=left&y=top"), { x: "left", y: "top" });
});
test("[happy] reads four pairs", () => {
  assert.deepStrictEqual(parseQuery("a=w&b=x&c=y&d=z"), { a: "w", b: "x", c: "y", d: "z" });
});
test("[happy] keeps a number as text", () => {
  assert.deepStrictEqual(parseQuery("page=2"), { page: "2" });
});
test("[happy] keeps a boolean as text", () => {
  assert.deepStrictEqual(parseQuery("open=false"), { open: "false" });
});
test("[happy] keeps leading zeros", () => {
  assert.deepStrictEqual(parseQuery("zip=00501"), { zip: "00501" });
});
test("[happy] keeps the case of keys", () => {
  assert.deepStrictEqual(parseQuery("userId=7&userid=8"), { userId: "7", userid: "8" });
});
test("[happy] keeps the case of values", () => {
  assert.deepStrictEqual(parseQuery("sort=DESC"), { sort: "DESC" });
});
test("[happy] reads a key with an underscore", () => {
  assert.deepStrictEqual(parseQuery("utm_source=mail"), { utm_source: "mail" });
});
test("[happy] reads a date", () => {
  assert.deepStrictEqual(parseQuery("from=2024-01-31"), { from: "2024-01-31" });
});
test("[happy] reads a file name", () => {
  assert.deepStrictEqual(parseQuery("file=notes.txt&v=1.2"), { file: "notes.txt", v: "1.2" });
});
test("[happy] reads equal values", () => {
  assert.deepStrictEqual(parseQuery("min=5&max=5"), { min: "5", max: "5" });
});

test("[edge rule:question-mark] drops the first", () => {
  assert.deepStrictEqual(parseQuery("?q=cat"), { q: "cat" });
});
test("[edge rule:question-mark] keeps a second", () => {
  assert.deepStrictEqual(parseQuery("??q=cat"), { "?q": "cat" });
});

test("[edge rule:fragment] drops it after a value", () => {
  assert.deepStrictEqual(parseQuery("q=cat#top"), { q: "cat" });
});
test("[edge rule:fragment] drops pairs inside it", () => {
  assert.deepStrictEqual(parseQuery("q=cat#x&y=1"), { q: "cat" });
});

test("[edge rule:decoding] decodes UTF-8 in keys and values", () => {
  assert.deepStrictEqual(parseQuery("caf%C3%A9=cr%C3%A8me"), { café: "crème" });
});
test("[edge rule:decoding] does not split at an escaped separator", () => {
  assert.deepStrictEqual(parseQuery("q=a%26b%3Dc"), { q: "a&b=c" });
});

test("[edge rule:plus] reads spaces in keys and values", () => {
  assert.deepStrictEqual(parseQuery("full+name=Ada+King"), { "full name": "Ada King" });
});
test("[edge rule:plus] keeps an escaped plus", () => {
  assert.deepStrictEqual(parseQuery("sum=1%2B1"), { sum: "1+1" });
});

test("[edge rule:bad-escape] keeps a lone percent sign", () => {
  assert.deepStrictEqual(parseQuery("off=50%"), { off: "50%" });
});
test("[edge rule:bad-escape] keeps good escapes beside a bad one", () => {
  assert.deepStrictEqual(parseQuery("q=%41%E0&r=%41"), { q: "%41%E0", r: "A" });
});

test("[edge rule:first-equals] keeps padding", () => {
  assert.deepStrictEqual(parseQuery("token=YQ=="), { token: "YQ==" });
});
test("[edge rule:first-equals] keeps an equation", () => {
  assert.deepStrictEqual(parseQuery("f=x=y"), { f: "x=y" });
});

test("[edge rule:flag] gives true for a bare key", () => {
  assert.deepStrictEqual(parseQuery("debug&q=cat"), { debug: true, q: "cat" });
});
test("[edge rule:flag] tells a bare key from an empty value", () => {
  assert.deepStrictEqual(parseQuery("a=&b"), { a: "", b: true });
});

test("[edge rule:repeated] collects two values", () => {
  assert.deepStrictEqual(parseQuery("tag=a&tag=b"), { tag: ["a", "b"] });
});
test("[edge rule:repeated] collects three values apart", () => {
  assert.deepStrictEqual(parseQuery("t=a&u=x&t=b&t=a"), { t: ["a", "b", "a"], u: "x" });
});

test("[edge rule:empty-key] gives nothing for an empty query", () => {
  assert.deepStrictEqual(parseQuery(""), {});
});
test("[edge rule:empty-key] skips stray separators", () => {
  assert.deepStrictEqual(parseQuery("&a=1&&=2&"), { a: "1" });
});

test("[edge rule:inherited] reads constructor", () => {
  assert.deepStrictEqual(parseQuery("constructor=x"), { constructor: "x" });
});
test("[edge rule:inherited] reads the prototype's name", () => {
  assert.deepStrictEqual(parseQuery("__proto__=x"), JSON.parse('{"__proto__":"x"}'));
});
