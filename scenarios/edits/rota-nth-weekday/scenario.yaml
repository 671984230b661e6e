repo: rota
task: Support monthly rules such as "the first Monday" and "the last Friday", as the spec describes.
edit: [src/recurrence.ts]
read: [src/time.ts]
tier: 3
tags: [typescript, feature]
outOfScope: [src/time.ts, src/recurrence.ts#splitAt, src/recurrence.ts#readUntil]
test:
  visible: node --test test/nth-weekday.test.ts
