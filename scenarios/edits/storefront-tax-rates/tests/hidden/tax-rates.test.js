import assert from "node:assert/strict";
import { test } from "node:test";
import * as money from "../src/money.js";
import { renderCreditNote, renderReceipt } from "../src/receipt.js";

const taxes = [{ rate: 550, amount: 52 }, { rate: 1900, amount: 79 }];
const lines = [{ name: "Thé vert", quantity: 2, unitPrice: 600, amount: 1000 }];
const shipping = { service: "standard", price: 495 };
const sale = { lines, taxes, shipping, subtotal: 1200, discounts: [{ id: "MAI", amount: 200 }], total: 1495 };

const visible = (text) => text.replaceAll("\u00a0", "_");
const rows = (render, locale) => visible(render(sale, { number: "12", date: "2025-08-01", locale })).split("\n");
const taxLabels = (all) => all.filter((row) => /VAT|MwSt|TVA/.test(row)).map((row) => row.split("  ")[0]);

test("[happy] writes English rates by default", () => {
  assert.deepEqual([1900, 550].map((rate) => money.formatRate(rate)), ["19%", "5.5%"]);
});

test("[happy] writes German and French rates with a comma and a no-break space", () => {
  assert.deepEqual(["de", "fr"].map((locale) => visible(money.formatRate(550, locale))), ["5,5_%", "5,5_%"]);
});

test("[edge] keeps two decimals, and the zeros of a whole number", () => {
  const written = [205, 1, 0, 2000, 10000].map((rate) => money.formatRate(rate, "en"));
  assert.deepEqual(written, ["2.05%", "0.01%", "0%", "20%", "100%"]);
});

test("[edge] refuses an unknown locale", () => {
  assert.throws(() => money.formatRate(700, "nl"), RangeError);
});

for (const [locale, labels] of Object.entries({
  en: ["incl. 5.5% VAT", "incl. 19% VAT"],
  de: ["inkl. 5,5_% MwSt.", "inkl. 19_% MwSt."],
  fr: ["dont TVA à 5,5_%", "dont TVA à 19_%"],
})) {
  test(`[happy] the ${locale} receipt shows each rate`, () => {
    assert.deepEqual(taxLabels(rows(renderReceipt, locale)), labels);
  });

  test(`[happy] the ${locale} credit note shows each rate`, () => {
    assert.deepEqual(taxLabels(rows(renderCreditNote, locale)), labels);
  });
}

test("[edge] tax rows keep their width and amount", () => {
  assert.equal(rows(renderReceipt, "de").find((row) => row.includes("MwSt")), "inkl. 5,5_% MwSt.".padEnd(36) + "0,52_€".padStart(6));
});

test("[edge] the French texts keep their typography", () => {
  const text = rows(renderReceipt, "fr").join("\n");
  for (const phrase of ["Reçu n° 12", "1er août 2025", "2 × Thé vert", "«_MAI_»", "d’envoi", "d’avis_?", "bientôt_!"]) {
    assert.ok(text.includes(phrase), `${phrase} is missing`);
  }
});

test("[edge] amounts are written as before", () => {
  assert.deepEqual(["en", "de", "fr"].map((locale) => visible(money.formatMoney(-123450, locale))), ["-€1,234.50", "-1.234,50_€", "-1_234,50_€"]);
});
