task: Implement formatBRL in src/format-brl.js as spec.md describes.
edit: [src/format-brl.js]
tier: 2
tags: [javascript, numbers, unicode]
rules:
  plain-space: Exactly one plain space (U+0020) follows `R$`, never a no-break space (U+00A0).
  negative: A negative amount starts with a hyphen-minus, before `R$`.
  rounding: The amount is rounded to centavos as it is written in decimal, with halves going away from zero, so 1.255 rounds to 1.26.
  negative-zero: An amount that rounds to zero has no minus sign.
  missing: An amount that is `null` or `undefined` gives an empty string.
  type: Any other amount that is not of type number throws a `TypeError`.
  range: "`NaN`, and an amount of a trillion (1e12) or more in either direction, throw a `RangeError`."
