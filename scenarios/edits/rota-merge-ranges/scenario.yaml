repo: rota
task: Hours and free time come out wrong when one range lies inside another. Fix the merging of ranges as the spec says.
edit: [src/time.ts]
tier: 1
tags: [typescript, bug-fix, no-final-newline]
outOfScope: [src/time.ts#intersection, src/time.ts#hoursOn, src/time.ts#splitByDay]
test:
  visible: node --test test/merge-ranges.test.ts
