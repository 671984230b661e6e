repo: rota
task: Add the premium for work on public holidays to the payroll, as the spec describes.
edit: [src/payroll.ts]
read: [src/time.ts]
tier: 2
tags: [typescript, feature, crlf, bom, tabs, non-ascii, deep-nesting, aider-trap]
outOfScope: [src/time.ts, src/payroll.ts#paidParts, src/payroll.ts#importContracts]
test:
  visible: node --test test/holiday-pay.test.ts
