repo: logsift
task: Make logfmt that we write read back as the same record, as the spec says.
edit: [logsift/readers/text.py, logsift/writers/text.py]
read: [logsift/records.py]
tier: 2
tags: [python, bug-fix, multi-file, same-name, non-ascii]
outOfScope:
  - logsift/readers/text.py#parse_access
  - logsift/readers/text.py#normalise
  - logsift/writers/text.py#write_csv
  - logsift/writers/text.py#write_table
test:
  visible: python3 -m unittest tests.test_logfmt_round_trip
