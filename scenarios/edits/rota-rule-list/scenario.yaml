repo: rota
task: Split the working-time checks into separate rules that a rota can be given, as the spec describes.
edit: [src/rules.ts, src/schedule.ts]
tier: 3
tags: [typescript, refactoring, multi-file]
outOfScope: [src/schedule.ts#Rota.addPattern, src/schedule.ts#Rota.understaffed, src/schedule.ts#Rota.force]
test:
  visible: node --test test/rule-list.test.ts
