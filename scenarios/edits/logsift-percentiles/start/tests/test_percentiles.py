import unittest

from logsift.aggregate import summarise


class PercentilesTest(unittest.TestCase):
    def test_a_quartile_between_two_sizes(self):
        [row] = summarise([{"bytes": 300}, {"bytes": 100}], [], ["p25(bytes)"])
        self.assertAlmostEqual(row["p25(bytes)"], 150)
