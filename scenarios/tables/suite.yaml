description: Can a model write tests from a spec? The answer is a JSON table of cases, scored by running it against planted bugs.
kind: table
answerFile: cases.json
edit: [cases.json]
task: |
  Write test cases for the JavaScript function that spec.md describes, as a table in cases.json.

  The table is one JSON array and nothing else: no comments, no text around it, and only JSON values (so no undefined or NaN).
  It holds at most 1000 cases. Each case is an object with "args", the array of the function's arguments, and exactly one of:
  - "expected": the value that the call returns
  - "throws": the name of the class of the error that the call throws

  A case may also have a "name". For a function divide(a, b), a table could be:
  [
    { "name": "whole result", "args": [6, 3], "expected": 2 },
    { "args": [1, 0], "throws": "RangeError" }
  ]

  Every case must agree with spec.md, and together the cases should catch any implementation that does not.
prompts:
  plain: { read: [spec.md] }
  skill: { read: [spec.md, skill.md] }
