import unittest

from logsift.__main__ import run

LOG = [
    '192.0.2.7 - - [01/Mar/2024:10:14:07 +0100] "GET /cart?id=4 HTTP/1.1" 502 120',
    '{"ts": 1709284500, "status": 500, "path": "/cart", "bytes": 80}',
    'level=INFO msg="cache warmed" took=0.2',
]


class CommandTest(unittest.TestCase):
    def test_mixed_formats_are_filtered_and_grouped(self):
        argv = ["--where", "status >= 500", "--by", "path", "--measure", "sum(bytes)", "--output", "csv"]
        self.assertEqual(run(argv, LOG), "path,sum(bytes)\n/cart,200\n")

    def test_the_report_counts_failures(self):
        self.assertIn("with 2 failures (66.7%).", run(["--output", "report"], LOG))
