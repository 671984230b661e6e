task: Build the auction house that spec.md describes.
tier: 3
