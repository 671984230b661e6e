repo: rota
task: Series that repeat every second week, or that have a count, give the wrong days. Fix them as the spec says.
edit: [src/recurrence.ts]
read: [src/time.ts]
tier: 2
tags: [typescript, bug-fix, deep-nesting]
outOfScope: [src/time.ts, src/recurrence.ts#parseRule, src/recurrence.ts#describeRule]
test:
  visible: node --test test/alternate-weeks.test.ts
