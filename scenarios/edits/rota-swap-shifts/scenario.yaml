repo: rota
task: Let two people swap shifts in one step, as the spec describes.
edit: [src/schedule.ts]
read: [src/rules.ts]
tier: 2
tags: [typescript, feature, repeated-lines]
outOfScope: [src/rules.ts, src/schedule.ts#Rota.autoFill, src/schedule.ts#Rota.grantLeave]
test:
  visible: node --test test/swap-shifts.test.ts
