import unittest

from logsift import query
from logsift.query import Arithmetic, Field, Literal, parse, unparse

EVERY_KIND = 'not -a * 2 < b or lower(c) not in (d, "e") and f is not null'


def walked(source):
    return [unparse(node) for node in query.walk(parse(source))]


class TreeWalkTest(unittest.TestCase):
    def test_walks_parents_before_children(self):
        """[happy] walks parents before children"""
        self.assertEqual(walked("a + 1 in (b, 2)"), ["a + 1 in (b, 2)", "a + 1", "a", "1", "b", "2"])

    def test_walks_every_kind_of_node(self):
        """[happy] walks every kind of node"""
        kinds = " ".join(type(node).__name__ for node in query.walk(parse(EVERY_KIND)))
        self.assertEqual(
            kinds, "Or Not Compare Arithmetic Negate Field Literal Field And In Call Field Field Literal IsNull Field"
        )

    def test_transforms_from_the_bottom_up(self):
        """[happy] transforms from the bottom up"""

        def fold(node):
            match node:
                case Arithmetic("+", Literal(left), Literal(right)):
                    return Literal(left + right)
            return node

        self.assertEqual(query.transform(parse("abs(1 + 2 + 3) > a"), fold), parse("abs(6) > a"))

    def test_finds_the_same_fields(self):
        """[happy] finds the same fields"""
        self.assertEqual(query.fields(parse(EVERY_KIND)), set("abcdf"))

    def test_renames_every_field(self):
        """[happy] renames every field"""
        renamed = query.rename(parse(EVERY_KIND), {name: name.upper() for name in [*"abcdef", "lower"]})
        self.assertEqual(renamed, parse('not -A * 2 < B or lower(C) not in (D, "e") and F is not null'))

    def test_walks_leaves_repeats_and_empty_lists(self):
        """[edge] walks leaves, repeats and empty lists"""
        self.assertEqual(
            (walked("null"), walked("a = a"), walked("a in ()")), (["null"], ["a = a", "a", "a"], ["a in ()", "a"])
        )

    def test_calls_change_once_per_node_in_written_order(self):
        """[edge] calls change once per node in written order"""
        seen = []
        query.transform(parse("a in (b, c) or d"), lambda node: seen.append(unparse(node)) or node)
        self.assertEqual(seen, ["a", "b", "c", "a in (b, c)", "d", "a in (b, c) or d"])

    def test_rebuilds_an_equal_and_hashable_tree(self):
        """[edge] rebuilds an equal and hashable tree"""
        self.assertEqual({query.transform(parse(EVERY_KIND), lambda node: node)}, {parse(EVERY_KIND)})

    def test_does_not_transform_a_replacement_again(self):
        """[edge] does not transform a replacement again"""
        result = query.transform(parse("a * 2"), lambda node: parse("a + 1") if node == Field("a") else node)
        self.assertEqual(unparse(result), "(a + 1) * 2")

    def test_leaves_the_given_tree_alone(self):
        """[edge] leaves the given tree alone"""
        tree = parse(EVERY_KIND)
        query.transform(tree, lambda node: Literal(0) if isinstance(node, Field) else node)
        self.assertEqual(tree, parse(EVERY_KIND))

    def test_swaps_two_names(self):
        """[edge] swaps two names"""
        self.assertEqual(str(query.Query("a - b", {"a": "b", "b": "a"})), "b - a")
