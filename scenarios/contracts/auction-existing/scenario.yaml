defaults: from-code.yaml
testsOf: auction
task: Mend the auction house that intent.md describes.
tier: 3
