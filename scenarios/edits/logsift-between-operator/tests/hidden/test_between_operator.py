import unittest

from logsift import query as language
from logsift.query import Query, QueryError, parse, unparse


def results(source, *values, **others):
    return [Query(source).value({"a": value, **others}) for value in values]


class BetweenOperatorTest(unittest.TestCase):
    def test_includes_both_bounds(self):
        """[happy] includes both bounds"""
        self.assertEqual(results("a between 400 and 499", 399, 400, 499, 500), [False, True, True, False])

    def test_can_be_negated(self):
        """[happy] can be negated"""
        self.assertEqual(results("a NOT Between 400 AND 499", 399, 400, 499, 500), [True, False, False, True])

    def test_takes_sums_as_operands_and_leaves_the_next_and_alone(self):
        """[happy] takes sums as operands and leaves the next and alone"""
        self.assertEqual(
            parse("a * 2 between n - 1 and n + 1 and ok"), parse("((a * 2) between (n - 1) and (n + 1)) and ok")
        )
        self.assertEqual(results("a between 1 and n + 1 and ok", 3, 4, n=2, ok=True), [True, False])

    def test_prints_in_lower_case_without_needless_parentheses(self):
        """[happy] prints in lower case without needless parentheses"""
        self.assertEqual(str(Query("not ((a) NOT BETWEEN (1 + 1) AND 3) and b")), "not a not between 1 + 1 and 3 and b")

    def test_is_in_the_documented_grammar(self):
        """[happy] is in the documented grammar"""
        self.assertIn("between", language.__doc__.lower())

    def test_compares_like_the_other_operators(self):
        """[edge] compares like the other operators"""
        self.assertEqual(results("a between 9 and 11", "10"), [True])
        self.assertEqual(results('a between "b" and "d"', "a", "c"), [False, True])

    def test_does_not_swap_the_bounds(self):
        """[edge] does not swap the bounds"""
        self.assertEqual(results("a between 9 and 1", 5) + results("a not between 9 and 1", 5), [False, True])

    def test_is_false_either_way_for_null(self):
        """[edge] is false either way for null"""
        for word in ("between", "not between"):
            self.assertEqual(results(f"a {word} 1 and 9", None), [False])
            self.assertEqual(
                results(f"a {word} 1 and missing", 0, 5) + results(f"a {word} missing and 9", 5, 10), [False] * 4
            )

    def test_is_false_either_way_for_what_cannot_be_compared(self):
        """[edge] is false either way for what cannot be compared"""
        for word in ("between", "not between"):
            self.assertEqual(results(f"a {word} 1 and 9", "abc") + results(f'a {word} 1 and "abc"', 0), [False, False])

    def test_keeps_needed_parentheses(self):
        """[edge] keeps needed parentheses"""
        for source in ("(a between 1 and 2) = true", "(a or b) between (c and d) and (e = f)"):
            self.assertEqual(unparse(parse(source)), source)

    def test_finds_and_renames_fields_in_all_operands(self):
        """[edge] finds and renames fields in all operands"""
        query = Query("a not between b and c", {"a": "x", "b": "y", "c": "z"})
        self.assertEqual((str(query), query.fields), ("x not between y and z", {"x", "y", "z"}))

    def test_is_one_condition_for_why_not(self):
        """[edge] is one condition for why_not"""
        self.assertEqual(Query("a between 1 and 2 and true").why_not({"a": 3}), ["a between 1 and 2; a is 3"])

    def test_reserves_the_word(self):
        """[edge] reserves the word"""
        self.assertEqual(str(Query("`between` = 1")), "`between` = 1")
        self.assertRaises(QueryError, parse, "between = 1")

    def test_refuses_an_incomplete_range(self):
        """[edge] refuses an incomplete range"""
        for source in ("a between 1", "a between 1 2", "a between 1 or 2", "a between 1 and", "a not"):
            self.assertRaises(QueryError, parse, source)

    def test_leaves_lists_alone(self):
        """[edge] leaves lists alone"""
        self.assertEqual(results("a in (1, 3)", 1, 2) + results("a not in (1, 3)", 1, 2), [True, False, False, True])
