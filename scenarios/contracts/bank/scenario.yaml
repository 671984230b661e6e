task: Build the bank that spec.md describes.
tier: 1
