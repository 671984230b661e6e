description: Does the form of a spec matter, or only its information? Ten small functions, each described in three ways.
prompts:
  short-prose: { read: [{ file: short-prose.md, as: spec.md }], rules: omitted }
  long-prose: { read: [{ file: long-prose.md, as: spec.md }], rules: stated }
  spec: { read: [spec.md], rules: stated }
