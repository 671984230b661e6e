repo: docsmith
task: Both renderers rewrite links by themselves. Move that into one module and let callers replace it, as the spec describes.
edit: [src/html/render.js, src/text/render.js]
tier: 2
tags: [javascript, refactoring, multi-file, new-file, same-name]
outOfScope: [src/html/render.js#outline, src/html/render.js#isSafe, src/text/render.js#wrap]
test:
  visible: node --test test/link-resolver.test.js
