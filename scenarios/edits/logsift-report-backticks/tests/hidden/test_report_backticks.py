import unittest

from logsift.report import code_block, code_span, render


def sample(message, detail=None):
    return render([{"level": "error", "message": message, "detail": detail}]).split("## Samples\n\n")[1]


class ReportBackticksTest(unittest.TestCase):
    def test_lengthens_the_fence_around_a_fence(self):
        """[happy] lengthens the fence around a fence"""
        self.assertEqual(code_block("a\n```\nb", "text"), "````text\na\n```\nb\n````")

    def test_lengthens_the_delimiters_of_a_span(self):
        """[happy] lengthens the delimiters of a span"""
        self.assertEqual(code_span("a `b` and ``c`` d"), "```a `b` and ``c`` d```")

    def test_protects_a_sample_in_the_report(self):
        """[happy] protects a sample in the report"""
        self.assertEqual(sample("no `id` here", "```\n# boom"), "``no `id` here``\n\n````text\n```\n# boom\n````\n")

    def test_renders_plain_text_as_before(self):
        """[happy] renders plain text as before"""
        self.assertEqual(code_block("a\n\n"), "```\na\n```")
        self.assertEqual(sample("timed out", "  at connect"), "`timed out`\n\n```text\n  at connect\n```\n")

    def test_goes_by_the_longest_run_anywhere(self):
        """[edge] goes by the longest run anywhere"""
        self.assertEqual(code_block("``` and `````"), "``````\n``` and `````\n``````")

    def test_keeps_three_backticks_around_shorter_runs(self):
        """[edge] keeps three backticks around shorter runs"""
        self.assertEqual(code_block("`a` ``b``"), "```\n`a` ``b``\n```")

    def test_pads_both_sides_of_a_span(self):
        """[edge] pads both sides of a span"""
        self.assertEqual([code_span(text) for text in ("`a", "a`", "`")], ["`` `a ``", "`` a` ``", "`` ` ``"])

    def test_turns_each_line_break_in_a_span_into_one_space(self):
        """[edge] turns each line break in a span into one space"""
        self.assertEqual(code_span("a\r\nb\rc\n\nd"), "`a b c  d`")

    def test_does_not_pad_where_a_line_break_already_gave_a_space(self):
        """[edge] does not pad where a line break already gave a space"""
        self.assertEqual(code_span("a`\n"), "``a` ``")

    def test_sizes_the_fence_by_the_lines_shown(self):
        """[edge] sizes the fence by the lines shown"""
        self.assertEqual(
            sample("boom", "x\n" * 20 + "````"), "`boom`\n\n```text\n" + "x\n" * 20 + "```\n\n1 more line not shown.\n"
        )
