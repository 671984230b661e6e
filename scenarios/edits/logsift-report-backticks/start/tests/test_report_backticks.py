import unittest

from logsift.report import render


class ReportBackticksTest(unittest.TestCase):
    def test_a_fence_in_a_trace_stays_inside_the_block(self):
        report = render([{"level": "fatal", "message": "bad template", "detail": "  ```sh"}])
        self.assertIn("\n````text\n  ```sh\n````\n", report)
