repo: docsmith
task: Add draft pages to the site builder and describe them in the syntax guide, as the spec says.
edit: [src/site.js, docs/syntax.md]
tier: 2
tags: [javascript, feature, multi-file, deep-nesting, fences, underlines, aider-trap]
outOfScope: [src/site.js#splitFrontMatter, src/site.js#parseValue, src/site.js#resolve]
test:
  visible: node --test test/drafts.test.js
