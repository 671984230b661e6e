task: Implement parseQuery in src/parse-query.js as spec.md describes.
edit: [src/parse-query.js]
tier: 2
tags: [javascript, parsing]
rules:
  question-mark: One leading `?` is ignored.
  fragment: Everything from the first `#` on is ignored.
  decoding: Percent escapes in keys and values are decoded as UTF-8, after the query has been split.
  plus: A literal `+` stands for a space.
  bad-escape: A key or value whose escapes cannot be decoded keeps all of them as written.
  first-equals: Only the first `=` of a pair ends the key.
  flag: A key with no `=` has the value `true`, while a key with nothing after its `=` has an empty string.
  repeated: A key that occurs more than once has an array of its values, in order.
  empty-key: A pair with an empty key is skipped.
  inherited: Keys such as `constructor` and `__proto__` become own properties like any other.
