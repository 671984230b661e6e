import unittest

from logsift.__main__ import run


class MessagePatternsTest(unittest.TestCase):
    def test_retries_are_counted_as_one_pattern(self):
        log = ['msg="retry 1 of 5"', 'msg="retry 2 of 5"']
        self.assertEqual(run(["--patterns", "--output", "csv"], log), "pattern,count\nretry {n} of {n},2\n")
