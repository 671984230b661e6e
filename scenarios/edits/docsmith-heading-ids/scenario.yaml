repo: docsmith
task: Heading ids are mangled outside English and are not always unique. Fix them as the spec says.
edit: [src/html/render.js]
tier: 2
tags: [javascript, bug-fix, non-ascii]
outOfScope: [src/html/render.js#renderPage, src/html/render.js#renderLink, src/html/render.js#escapeHtml]
test:
  visible: node --test test/heading-ids.test.js
