import unittest

from logsift.query import Query


class NotPrecedenceTest(unittest.TestCase):
    def test_a_negated_condition_does_not_hide_the_next_one(self):
        self.assertFalse(Query('not internal and level = "error"').matches({"internal": False, "level": "info"}))
