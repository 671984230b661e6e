import unittest

from logsift.readers.text import parse_logfmt, read
from logsift.writers.text import logfmt_line, write_logfmt


def written(*values):
    return [logfmt_line({"v": value}).removeprefix("v=") for value in values]


def typed(record):
    return [(key, type(value), value) for key, value in record.items()]


class LogfmtRoundTripTest(unittest.TestCase):
    def test_writes_the_five_escapes(self):
        """[happy] writes the five escapes"""
        self.assertEqual(written('\\ " \n \r \t'), [r'"\\ \" \n \r \t"'])

    def test_reads_the_five_escapes(self):
        """[happy] reads the five escapes"""
        self.assertEqual(parse_logfmt(r'v="\\ \" \n \r \t" n=1'), {"v": '\\ " \n \r \t', "n": 1})

    def test_writes_plain_values_bare(self):
        """[happy] writes plain values bare"""
        self.assertEqual(
            written("Zürich", "/a/b", "True", "1.2.3", 7, -0.5, False, None),
            "Zürich,/a/b,True,1.2.3,7,-0.5,false,".split(","),
        )

    def test_keeps_a_record_with_a_trace_on_one_line(self):
        """[happy] keeps a record with a trace on one line"""
        records = [{"message": "boom", "detail": "  at a\n  at b"}, {"message": "next"}]
        self.assertEqual(list(read(write_logfmt(records).split("\n"), "logfmt")), records)

    def test_quotes_strings_that_look_like_other_types(self):
        """[edge] quotes strings that look like other types"""
        texts = ["", "true", "false", "01067", "0", "-1.5", "1e3"]
        self.assertEqual(written(*texts), [f'"{text}"' for text in texts])

    def test_quotes_equals_signs_backslashes_and_any_whitespace(self):
        """[edge] quotes equals signs, backslashes and any whitespace"""
        self.assertEqual(written("a=b", "a\\b", "a\u00a0b"), ['"a=b"', r'"a\\b"', '"a\u00a0b"'])

    def test_does_not_escape_other_characters(self):
        """[edge] does not escape other characters"""
        self.assertEqual(written("東京 → Köln"), ['"東京 → Köln"'])

    def test_brings_back_values_and_their_types(self):
        """[edge] brings back values and their types"""
        values = ["C:\\new\\table", "ends\\", '\\"', 'a" b="c', "0", "", " ", 0, 2.0, True, None]
        record = {f"k{index}": value for index, value in enumerate(values)}
        self.assertEqual(typed(parse_logfmt(logfmt_line(record))), typed(record))

    def test_keeps_an_unknown_escape(self):
        """[edge] keeps an unknown escape"""
        self.assertEqual(parse_logfmt(r'v="\d+ \u0041"'), {"v": r"\d+ \u0041"})

    def test_reads_bare_values_as_before(self):
        """[edge] reads bare values as before"""
        self.assertEqual(
            typed(parse_logfmt(r"a=C:\new b=x=y c= d=5")), typed({"a": r"C:\new", "b": "x=y", "c": None, "d": 5})
        )

    def test_refuses_broken_quoting(self):
        """[edge] refuses broken quoting"""
        for line in ('v="open', r'v="open\"', 'v="a"b', 'v="a"b=1', "just words"):
            self.assertIsNone(parse_logfmt(line), line)
