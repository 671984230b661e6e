import { formatMoney, formatRate } from "./money.js";

// The width of the slip printer, and of the e-mail's monospaced block.
const WIDTH = 42;
const SHOP = ["Küchenhaus am Markt", "Böttcherstraße 4 · 28195 Bremen"];

const TEXTS = {
  en: {
    title: "Receipt № {number}",
    creditTitle: "Credit note for № {number}",
    giftTitle: "A gift for you",
    subtotal: "Subtotal",
    discount: "Offer “{id}”",
    shipping: "Shipping",
    free: "free",
    total: "Total",
    tax: "incl. {rate} VAT",
    refunded: "Refunded",
    returns: "Changed your mind? You have 30 days to send it back.",
    thanks: "Thank you — see you soon!",
  },
  de: {
    title: "Beleg Nr. {number}",
    creditTitle: "Gutschrift zu Nr. {number}",
    giftTitle: "Ein Geschenk für Sie",
    subtotal: "Zwischensumme",
    discount: "Aktion „{id}“",
    shipping: "Versand",
    free: "kostenlos",
    total: "Gesamt",
    tax: "inkl. {rate} MwSt.",
    refunded: "Erstattet",
    returns: "Sie können Ihre Bestellung 30 Tage lang zurückschicken.",
    thanks: "Vielen Dank – bis bald!",
  },
  fr: {
    title: "Reçu n° {number}",
    creditTitle: "Avoir sur le reçu n° {number}",
    giftTitle: "Un cadeau pour vous",
    subtotal: "Sous-total",
    discount: "Offre « {id} »",
    shipping: "Frais d’envoi",
    free: "offerts",
    total: "Total à payer",
    tax: "dont TVA à {rate}",
    refunded: "Remboursé",
    returns: "Vous avez changé d’avis ? Vous disposez de 30 jours pour tout renvoyer.",
    thanks: "Merci et à bientôt !",
  },
};

const MONTHS = {
  en: "January February March April May June July August September October November December".split(" "),
  de: "Januar Februar März April Mai Juni Juli August September Oktober November Dezember".split(" "),
  fr: "janvier février mars avril mai juin juillet août septembre octobre novembre décembre".split(" "),
};

/**
 * The receipt for a priced cart, as plain text.
 *
 * @param {object} priced What `priceCart` returned.
 * @param {{ number: string, date: string, locale?: string }} details
 */
export function renderReceipt(priced, { number, date, locale = "en" }) {
  const texts = textsFor(locale);
  const money = (cents) => formatMoney(cents, locale);
  const out = heading(fill(texts.title, { number }), date, locale);

  for (const line of priced.lines) {
    out.push(...row(`${line.quantity} × ${line.name}`, money(line.unitPrice * line.quantity)));
    out.push(...optionRows(line));
  }
  out.push(rule("─"));
  out.push(...row(texts.subtotal, money(priced.subtotal)));
  for (const { id, amount } of priced.discounts) {
    out.push(...row(fill(texts.discount, { id }), money(-amount)));
  }
  if (priced.shipping.service !== "download") {
    out.push(...row(texts.shipping, priced.shipping.price === 0 ? texts.free : money(priced.shipping.price)));
  }
  out.push(rule("═"));
  out.push(...row(texts.total, money(priced.total)));
  for (const { rate, amount } of priced.taxes) {
    out.push(...row(fill(texts.tax, { rate: formatRate(rate, locale) }), money(amount)));
  }

  out.push("", ...wrap(texts.returns, WIDTH), "", centre(texts.thanks));
  return `${out.join("\n")}\n`;
}

/**
 * The note that goes with a refund.
 *
 * @param {{ lines: { name: string, quantity: number, amount: number }[], taxes: object[], total: number }} credit
 * @param {{ number: string, date: string, locale?: string }} details
 */
export function renderCreditNote(credit, { number, date, locale = "en" }) {
  const texts = textsFor(locale);
  const money = (cents) => formatMoney(cents, locale);
  const out = heading(fill(texts.creditTitle, { number }), date, locale);

  for (const line of credit.lines) {
    out.push(...row(`${line.quantity} × ${line.name}`, money(line.amount)));
  }
  out.push(rule("═"));
  out.push(...row(texts.refunded, money(credit.total)));
  for (const { rate, amount } of credit.taxes) {
    out.push(...row(fill(texts.tax, { rate: Math.round(rate / 100) }), money(amount)));
  }

  out.push("", centre(texts.thanks));
  return `${out.join("\n")}\n`;
}

/** The slip in a gift parcel. It must show no prices. */
export function renderGiftSlip(priced, { date, message = "", locale = "en" }) {
  const texts = textsFor(locale);
  const out = heading(texts.giftTitle, date, locale);

  for (const line of priced.lines) {
    out.push(...wrap(`${line.quantity} × ${line.name}`, WIDTH));
    out.push(...optionRows(line));
  }
  if (message.trim() !== "") {
    out.push(rule("─"));
    for (const paragraph of message.trim().split(/\r?\n/)) {
      out.push(...wrap(paragraph, WIDTH - 4).map(centre));
    }
  }

  out.push("", ...wrap(texts.returns, WIDTH));
  return `${out.join("\n")}\n`;
}

export function formatDate(date, locale = "en") {
  const [year, month, day] = date.split("-").map(Number);
  const name = MONTHS[locale][month - 1];
  if (locale === "de") return `${day}. ${name} ${year}`;
  if (locale === "fr" && day === 1) return `1er ${name} ${year}`;
  return `${day} ${name} ${year}`;
}

function textsFor(locale) {
  const texts = TEXTS[locale];
  if (!texts) throw new RangeError(`Unknown locale: ${locale}`);
  return texts;
}

function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function heading(title, date, locale) {
  return [...SHOP.map(centre), "", title, formatDate(date, locale), rule("─")];
}

function optionRows(line) {
  return Object.entries(line.options ?? {})
    .flatMap(([name, value]) => wrap(`↳ ${name}: ${value}`, WIDTH - 4))
    .map((text) => `    ${text}`);
}

/** A label on the left and a value on the right. A long label wraps, and the value goes on its last line. */
function row(label, value) {
  const lines = wrap(label, WIDTH - widthOf(value) - 2);
  const last = lines.pop();
  return [...lines, last + " ".repeat(WIDTH - widthOf(last) - widthOf(value)) + value];
}

function rule(character) {
  return character.repeat(WIDTH);
}

function centre(text) {
  return " ".repeat(Math.max(0, Math.floor((WIDTH - widthOf(text)) / 2))) + text;
}

/** Breaks at plain spaces only, so that an amount keeps its currency sign. */
function wrap(text, width) {
  const lines = [];
  let current = "";
  for (const word of text.split(" ").flatMap((part) => chop(part, width))) {
    if (current === "") {
      current = word;
    } else if (widthOf(current) + 1 + widthOf(word) <= width) {
      current += ` ${word}`;
    } else {
      lines.push(current);
      current = word;
    }
  }
  return [...lines, current];
}

function chop(word, width) {
  const characters = [...word.normalize("NFC")];
  const pieces = [];
  for (let start = 0; start < characters.length; start += width) {
    pieces.push(characters.slice(start, start + width).join(""));
  }
  return pieces;
}

// Suppliers' feeds spell "é" as one code point or as two.
function widthOf(text) {
  return [...text.normalize("NFC")].length;
}
