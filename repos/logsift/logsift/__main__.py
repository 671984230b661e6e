"""The command line. Reads a log from standard input."""

import argparse
import sys
from collections.abc import Iterable, Sequence

from logsift import report
from logsift.aggregate import MeasureError, order, summarise
from logsift.query import Query, QueryError
from logsift.readers.text import PARSERS, Skipped, read
from logsift.writers.text import WRITERS, write


def run(argv: Sequence[str], lines: Iterable[str], skipped: Skipped | None = None) -> str:
    """What the command prints for these arguments and this log."""
    parser = argparse.ArgumentParser(prog="logsift", description="Filter and summarise a log.")
    parser.add_argument("--input", choices=["auto", *PARSERS], default="auto")
    parser.add_argument("--output", choices=[*WRITERS, "report"], default="table")
    parser.add_argument("--where", default="true", metavar="QUERY", help="keep the records that match")
    parser.add_argument("--by", action="append", default=[], metavar="EXPRESSION", help="group by a value")
    parser.add_argument("--measure", action="append", default=[], help="count, sum(bytes), ...")
    parser.add_argument("--largest", metavar="COLUMN", help="sort by a column, largest first")
    parser.add_argument("--limit", type=int, help="print at most this many rows")
    arguments = parser.parse_args(argv)

    records = list(Query(arguments.where).filter(read(lines, arguments.input, skipped)))
    if arguments.output == "report":
        return report.render(records)
    if arguments.by or arguments.measure:
        records = summarise(records, arguments.by, arguments.measure or ["count"])
    if arguments.largest:
        records = order(records, arguments.largest, descending=True)
    return write(records[: arguments.limit], arguments.output)


def main() -> int:
    skipped = Skipped()
    try:
        sys.stdout.write(run(sys.argv[1:], sys.stdin, skipped))
    except (MeasureError, QueryError) as error:
        print(f"logsift: {error}", file=sys.stderr)
        return 2
    if skipped.count:
        print(f"logsift: {skipped.count} unreadable, first on line {skipped.examples[0][0]}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
