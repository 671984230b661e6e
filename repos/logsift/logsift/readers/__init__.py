"""From lines to records."""
