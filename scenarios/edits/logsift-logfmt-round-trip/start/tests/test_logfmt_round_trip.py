import unittest

from logsift.readers.text import parse_logfmt
from logsift.writers.text import logfmt_line


class LogfmtRoundTripTest(unittest.TestCase):
    def test_a_quoted_word_and_an_order_number_come_back(self):
        record = {"message": 'unknown option "fast"', "order": "0042"}
        self.assertEqual(parse_logfmt(logfmt_line(record)), record)
