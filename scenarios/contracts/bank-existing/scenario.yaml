defaults: from-code.yaml
testsOf: bank
task: Mend the bank that intent.md describes.
tier: 1
