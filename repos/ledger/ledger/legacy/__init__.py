"""File formats of the bank and of the bookkeeping system."""
