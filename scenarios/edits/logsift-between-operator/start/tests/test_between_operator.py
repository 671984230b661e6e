import unittest

from logsift.query import Query


class BetweenOperatorTest(unittest.TestCase):
    def test_a_range_of_sizes(self):
        query = Query("bytes between 1kb and 2kb")
        self.assertEqual([query.matches({"bytes": size}) for size in (1000, 1500)], [False, True])
        self.assertEqual(str(query), "bytes between 1024 and 2048")
