repo: logsift
task: Group log messages by pattern, in the report and on the command line, as the spec says.
edit: [logsift/report.py, logsift/__main__.py]
read: [logsift/records.py]
tier: 3
tags: [python, feature, multi-file, new-file, fences]
outOfScope:
  - logsift/report.py#code_block
  - logsift/report.py#table
  - logsift/report.py#_samples
  - logsift/__main__.py#main
test:
  visible: python3 -m unittest tests.test_message_patterns
