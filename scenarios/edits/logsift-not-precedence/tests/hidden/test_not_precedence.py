import unittest

from logsift.query import And, Compare, Field, Literal, Not, Or, Query, QueryError, parse

A, B, C = Field("a"), Field("b"), Field("c")


class NotPrecedenceTest(unittest.TestCase):
    def test_binds_tighter_than_and(self):
        """[happy] binds tighter than and"""
        self.assertEqual(parse("not a and b"), And(Not(A), B))

    def test_binds_tighter_than_or(self):
        """[happy] binds tighter than or"""
        self.assertEqual(parse("NOT a or b"), Or(Not(A), B))

    def test_filters_the_right_records(self):
        """[happy] filters the right records"""
        records = [{"cached": cached, "status": status} for cached in (True, False) for status in (200, 500)]
        self.assertEqual(list(Query("not cached and status = 200").filter(records)), [{"cached": False, "status": 200}])

    def test_binds_looser_than_a_comparison(self):
        """[happy] binds looser than a comparison"""
        self.assertEqual(parse("not a = 200"), Not(Compare("=", A, Literal(200))))

    def test_stops_in_the_middle_of_a_chain(self):
        """[edge] stops in the middle of a chain"""
        self.assertEqual(parse("a and not b or c"), Or(And(A, Not(B)), C))

    def test_can_be_repeated(self):
        """[edge] can be repeated"""
        self.assertEqual(parse("not not a and b"), And(Not(Not(A)), B))

    def test_gives_way_to_parentheses(self):
        """[edge] gives way to parentheses"""
        self.assertEqual(parse("not (a or b) and c"), And(Not(Or(A, B)), C))

    def test_works_inside_the_arguments_of_a_function(self):
        """[edge] works inside the arguments of a function"""
        self.assertEqual(Query("if(not a or b, 1, 2)").value({"a": True, "b": True}), 1)

    def test_leaves_not_in_and_is_not_null_alone(self):
        """[edge] leaves not in and is not null alone"""
        query = Query("a not in (1, 2) and b is not null")
        self.assertEqual(
            [query.matches({"a": a, "b": b}) for a, b in ((3, 0), (1, 0), (3, None))], [True, False, False]
        )

    def test_prints_a_query_as_it_was_written(self):
        """[edge] prints a query as it was written"""
        for source in ("not a and not b", "not (a and b)"):
            self.assertEqual(str(Query(source)), source)

    def test_needs_an_operand(self):
        """[edge] needs an operand"""
        self.assertRaises(QueryError, parse, "a and not")
