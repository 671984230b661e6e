import unittest

from logsift.aggregate import MeasureError, parse_measure, summarise


def measure(name, *values):
    [row] = summarise([{"took": value} for value in values], [], [f"{name}(took) as result"])
    return row["result"]


class PercentilesTest(unittest.TestCase):
    def test_interpolates_between_unsorted_numbers(self):
        """[happy] interpolates between unsorted numbers"""
        self.assertAlmostEqual(measure("p90", 40, 10, 30, 20), 37)

    def test_gives_the_median_of_odd_and_even_counts(self):
        """[happy] gives the median of odd and even counts"""
        self.assertAlmostEqual(measure("median", 9, 1, 2), 2)
        self.assertAlmostEqual(measure("median", 10, 20, 30, 40), 25)

    def test_knows_every_percentile_from_1_to_99(self):
        """[happy] knows every percentile from 1 to 99"""
        for percent in range(1, 100):
            self.assertAlmostEqual(measure(f"p{percent}", 0, 100), percent)

    def test_keeps_groups_apart(self):
        """[happy] keeps groups apart"""
        records = [{"path": path, "took": took} for path, took in (("/a", 1), ("/b", 50), ("/a", 3))]
        rows = summarise(records, ["path"], ["p50(took)"])
        self.assertEqual([(row["path"], round(row["p50(took)"], 6)) for row in rows], [("/a", 2), ("/b", 50)])

    def test_labels_in_lower_case(self):
        """[happy] labels in lower case"""
        self.assertEqual(
            [parse_measure(text).label for text in ("P95(took)", "Median(a+1)")], ["p95(took)", "median(a + 1)"]
        )

    def test_lists_the_median_in_the_docstring(self):
        """[happy] lists the median in the docstring"""
        self.assertIn("median", parse_measure.__doc__.lower())

    def test_gives_the_only_number(self):
        """[edge] gives the only number"""
        self.assertAlmostEqual(measure("p99", 7), 7)

    def test_gives_none_without_numbers(self):
        """[edge] gives None without numbers"""
        self.assertEqual((measure("p50"), measure("p50", "slow", None)), (None, None))

    def test_reads_numerals_and_skips_other_values(self):
        """[edge] reads numerals and skips other values"""
        self.assertAlmostEqual(measure("p50", "100", "9", 20, True, "slow", None), 20)

    def test_counts_zeros_negatives_and_repeats(self):
        """[edge] counts zeros, negatives and repeats"""
        self.assertAlmostEqual(measure("p50", 0, 0, 0, -4, 8, 9, 10), 0)

    def test_refuses_names_out_of_range(self):
        """[edge] refuses names out of range"""
        for name in ("p0", "p100", "p950", "p05", "p", "p9x"):
            self.assertRaises(MeasureError, parse_measure, f"{name}(took)")

    def test_needs_an_expression(self):
        """[edge] needs an expression"""
        for text in ("p95", "median()"):
            self.assertRaises(MeasureError, parse_measure, text)

    def test_leaves_the_other_measures_alone(self):
        """[edge] leaves the other measures alone"""
        names = ("count", "distinct", "first", "last", "sum", "mean", "min", "max")
        self.assertEqual([measure(name, 4, 1, 1, None) for name in names], [3, 2, 4, 1, 6, 2, 1, 4])
