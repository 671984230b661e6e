import assert from "node:assert/strict";
import { test } from "node:test";
import { parseBlocks } from "../src/blocks.js";
import { render, renderIndex } from "../src/text/render.js";

const lines = (source, options) => render(parseBlocks(source), options).trimEnd().split("\n");
const underlineOf = (title) => lines(`# ${title}`)[1].length;

test("[happy] kana take two columns each", () => {
  assert.deepEqual(lines("# はじめに"), ["はじめに", "========"]);
});

test("[happy] scripts can be mixed", () => {
  assert.equal(underlineOf("API 설정！"), 10);
});

test("[happy] a combining accent takes none, and is kept", () => {
  assert.deepEqual(lines("## Cafe\u0301"), ["Cafe\u0301", "----"]);
});

test("[edge] a combining mark inside a wide range takes none", () => {
  assert.equal(underlineOf("か\u3099"), 2);
});

test("[edge] code points beyond U+FFFF are counted once", () => {
  assert.deepEqual(["\u{1f680}", "\u{20bb7}", "\u{1d538}"].map(underlineOf), [2, 2, 1]);
});

test("[edge] the ends of a range are inside it", () => {
  assert.deepEqual(["\u1100", "\ua4cf", "\ua4d0", "\uff60", "\uff61"].map(underlineOf), [2, 2, 1, 2, 1]);
});

test("[happy] paragraphs wrap by columns", () => {
  assert.deepEqual(lines("하나 둘 셋 넷 다섯", { width: 10 }), ["하나 둘 셋", "넷 다섯"]);
});

test("[edge] a wrapped heading is underlined as far as its widest line", () => {
  assert.deepEqual(lines("# abcdefg 設定方法", { width: 12 }), ["abcdefg", "設定方法", "========"]);
});

test("[happy] table columns line up", () => {
  assert.deepEqual(lines("| 名前 | n |\n|---|--:|\n| abc | 十 |"), ["名前   n", "====  ==", "abc   十"]);
});

test("[happy] the index counts columns too", () => {
  assert.equal(renderIndex("目次", [{ title: "概要", href: "a.txt" }], { width: 16 }), "目次\n====\n\n概要 ..... a.txt\n");
});

test("[edge] Latin text and bullets are laid out as before", () => {
  const source = "### Größe\n\n#### Deep\n\n- one two three";
  assert.deepEqual(lines(source, { width: 12 }), ["Größe", "~~~~~", "", "§ Deep", "", "• one two", "  three"]);
});
