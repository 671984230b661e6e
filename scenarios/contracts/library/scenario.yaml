task: Build the library that spec.md describes.
tier: 2
