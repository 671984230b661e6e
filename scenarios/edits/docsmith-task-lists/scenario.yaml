repo: docsmith
task: Add task lists to the parser, to both renderers and to the syntax guide, as the spec describes.
edit: [src/blocks.js, src/html/render.js, src/text/render.js, docs/syntax.md]
tier: 3
tags: [javascript, feature, multi-file, same-name, fences, underlines, aider-trap]
outOfScope: [src/blocks.js#readFence, src/html/render.js#renderTable, src/text/render.js#renderTable]
test:
  visible: node --test test/task-lists.test.js
