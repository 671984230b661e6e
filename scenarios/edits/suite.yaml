description: Bug fixes, features and refactorings in existing JavaScript, TypeScript and Python code.
