import unittest
from importlib import import_module

from logsift.__main__ import run
from logsift.report import Options, render

LOG = [
    'level=error msg="disk full"',
    'level=error msg="order 1 failed"',
    'level=error msg="order 22 failed"',
    'level=info msg="started"',
]


def pattern(message):
    return import_module("logsift.patterns").pattern(message)


def common(*messages):
    rows = import_module("logsift.patterns").common_patterns({"message": message} for message in messages)
    return [list(row.items()) for row in rows]


def row(text, count):
    return [("pattern", text), ("count", count)]


class MessagePatternsTest(unittest.TestCase):
    def test_replaces_strings_addresses_and_numbers(self):
        """[happy] replaces strings, addresses and numbers"""
        self.assertEqual(pattern('user "ada 7" from 192.0.2.7:443 took 1.5s'), "user {str} from {ip}:{n} took {n}s")

    def test_replaces_a_uuid_in_either_case(self):
        """[happy] replaces a UUID in either case"""
        self.assertEqual(
            pattern("a 123e4567-e89b-12d3-a456-426614174000 b 123E4567-E89B-12D3-A456-426614174000"), "a {id} b {id}"
        )

    def test_counts_the_most_frequent_first(self):
        """[happy] counts the most frequent first"""
        self.assertEqual(common("a", "job 1", "job 2"), [row("job {n}", 2), row("a", 1)])

    def test_reports_failures_before_the_samples(self):
        """[happy] reports failures before the samples"""
        table = "| pattern | count |\n| --- | ---: |\n| order {n} failed | 2 |\n| disk full | 1 |"
        self.assertIn(f"## Common failures\n\n{table}\n\n## Samples", run(["--output", "report"], LOG))

    def test_lists_patterns_on_the_command_line(self):
        """[happy] lists patterns on the command line"""
        output = run(["--patterns", "--where", 'message != "disk full"', "--limit", "2", "--output", "csv"], LOG)
        self.assertEqual(output, "pattern,count\norder {n} failed,2\nstarted,1\n")

    def test_pairs_quotes_from_the_left(self):
        """[edge] pairs quotes from the left"""
        self.assertEqual(pattern('"a" to "" and 5" disk'), '{str} to {str} and {n}" disk')

    def test_tidies_whitespace_and_keeps_signs_and_full_stops(self):
        """[edge] tidies whitespace and keeps signs and full stops"""
        self.assertEqual(pattern("  worker7 \t exit\n-1. "), "worker{n} exit -{n}.")

    def test_sorts_equal_counts_by_pattern(self):
        """[edge] sorts equal counts by pattern"""
        self.assertEqual(common("b", "a", "C"), [row("C", 1), row("a", 1), row("b", 1)])

    def test_skips_records_without_a_usable_message(self):
        """[edge] skips records without a usable message"""
        self.assertEqual(common(None, 404, True, "", " \t"), [])

    def test_cuts_the_section_to_the_number_of_rows(self):
        """[edge] cuts the section to the number of rows"""
        report = render([{"status": 500, "message": text} for text in "abb"], Options(rows=1))
        self.assertIn("| --- | ---: |\n| b | 2 |\n\n## Samples", report)

    def test_leaves_an_empty_section_out(self):
        """[edge] leaves an empty section out"""
        self.assertNotIn("Common failures", render([{"status": 500}, {"level": "info", "message": "fine"}]))

    def test_measures_the_pattern_rows(self):
        """[edge] measures the pattern rows"""
        self.assertEqual(run(["--patterns", "--measure", "max(count) as most", "--output", "csv"], LOG), "most\n2\n")

    def test_ignores_the_flag_for_a_report(self):
        """[edge] ignores the flag for a report"""
        self.assertEqual(run(["--patterns", "--output", "report"], LOG), run(["--output", "report"], LOG))

    def test_prints_records_as_before_without_the_flag(self):
        """[edge] prints records as before without the flag"""
        self.assertEqual(run(["--limit", "1", "--output", "csv"], LOG), "level,message\nerror,disk full\n")
