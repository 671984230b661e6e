repo: logsift
task: Add percentiles and the median to the measures, as the spec says.
edit: [logsift/aggregate.py]
read: [logsift/records.py]
tier: 2
tags: [python, feature, underlines, aider-trap]
outOfScope:
  - logsift/aggregate.py#order
  - logsift/aggregate.py#top
test:
  visible: python3 -m unittest tests.test_percentiles
