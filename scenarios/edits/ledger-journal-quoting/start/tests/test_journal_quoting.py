import unittest

from ledger.legacy.journal import format_text


class JournalQuotingTest(unittest.TestCase):
    def test_an_inch_sign_is_doubled(self):
        self.assertEqual(format_text('19" Racks Ltd'), '"19"" Racks Ltd"')
