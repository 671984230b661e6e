repo: docsmith
task: A code block that shows another code block ends too early. Fix the parser as the spec says.
edit: [src/blocks.js]
tier: 1
tags: [javascript, bug-fix, fences]
outOfScope: [src/blocks.js#readList, src/blocks.js#readTable, src/blocks.js#readParagraph]
test:
  visible: node --test test/nested-fences.test.js
