repo: logsift
task: Stop backticks in log text from breaking the Markdown report, as the spec says.
edit: [logsift/report.py]
tier: 2
tags: [python, bug-fix, fences]
outOfScope:
  - logsift/report.py#table
  - logsift/report.py#_overview
  - logsift/report.py#_levels
test:
  visible: python3 -m unittest tests.test_report_backticks
