repo: docsmith
task: Underlines and tables in the text output do not line up for Japanese or accented text. Fix them as the spec says.
edit: [src/text/render.js]
tier: 2
tags: [javascript, bug-fix, underlines, non-ascii]
outOfScope: [src/text/render.js#renderLink, src/text/render.js#renderSpan]
test:
  visible: node --test test/wide-characters.test.js
