import unittest

from logsift.query import Literal, parse, transform, unparse, walk


class TreeWalkTest(unittest.TestCase):
    def test_literals_can_be_found_and_masked(self):
        tree = parse('user = "ada" and tries > 3')
        self.assertEqual([node.value for node in walk(tree) if isinstance(node, Literal)], ["ada", 3])
        masked = transform(tree, lambda node: Literal("?") if isinstance(node, Literal) else node)
        self.assertEqual(unparse(masked), 'user = "?" and tries > "?"')
