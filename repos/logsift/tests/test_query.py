import unittest

from logsift.query import Query, QueryError


class QueryTest(unittest.TestCase):
    def test_units_become_seconds_and_bytes(self):
        self.assertTrue(Query("took > 250ms and bytes = 2kb").matches({"took": 0.3, "bytes": "2048"}))

    def test_a_comparison_with_a_missing_field_is_false(self):
        self.assertFalse(Query("status != 200").matches({}))

    def test_printing_keeps_only_needed_parentheses(self):
        self.assertEqual(str(Query("((a) OR b) and (c < (1 + 2))")), "(a or b) and c < 1 + 2")

    def test_a_mistake_has_a_position(self):
        with self.assertRaises(QueryError) as caught:
            Query("status >= ")
        self.assertEqual(caught.exception.position, 10)
