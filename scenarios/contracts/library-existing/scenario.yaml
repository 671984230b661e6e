defaults: from-code.yaml
testsOf: library
task: Mend the library that intent.md describes.
tier: 2
