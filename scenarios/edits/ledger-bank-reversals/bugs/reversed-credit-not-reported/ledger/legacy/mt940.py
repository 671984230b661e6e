"""Reads the bank's MT940 account statements and matches them to invoices.

A file holds one or more statements. Each is a run of fields and ends with a
line that holds only a dash. A field starts with its tag between colons and
may continue on the following lines.

	:20:STMT-0042
	:25:10020030/1234567
	:28C:42/1
	:60F:C240301EUR1000,00
	:61:2403040304C119,00NTRFNONREF
	:86:166?00GUTSCHRIFT?20INV-2024-0001?32ACME GMBH
	:62F:C240304EUR1119,00
	-
"""

import re
from dataclasses import dataclass, field
from datetime import date

from ledger.invoices import Invoice, State
from ledger.money import DECIMALS, Money, total

TAG = re.compile(r":(\d\d[A-Z]?):(.*)")
BALANCE = re.compile(r"([CD])(\d{6})([A-Z]{3})(\d+,\d*)")
INVOICE_NUMBER = re.compile(r"INV[- ]?(\d{4})[- ]?(\d{4})(?!\d)", re.IGNORECASE)


class BankFileError(ValueError):
	def __init__(self, line: int, message: str) -> None:
		super().__init__("line %d: %s" % (line, message))
		self.line = line


@dataclass
class Booking:
	value_date: date
	amount: Money
	kind: str
	reference: str
	purpose: str = ""
	name: str = ""
	iban: str = ""
	reversal: bool = False


@dataclass
class BankStatement:
	reference: str
	account: str = ""
	sequence: str = ""
	opening: Money | None = None
	closing: Money | None = None
	bookings: list[Booking] = field(default_factory=list)


def parse(text: str) -> list[BankStatement]:
	"""All statements of a file. Each one's bookings must explain its closing balance."""
	statements = []
	current = None
	previous = ""
	number = 0
	for number, tag, value in _fields(text):
		if tag == "20":
			if current is not None:
				raise BankFileError(number, "the previous statement has not ended")
			current = BankStatement(value)
		elif current is not None:
			if tag == "25":
				current.account = value
			elif tag == "28C":
				current.sequence = value
			elif tag in ("60F", "60M"):
				current.opening = _balance(number, value)
			elif tag == "61":
				if current.opening is not None:
					value_date = _date(number, value[:6])
					rest = value[6:]
					if rest[:4].isdigit():
						# The entry date, which we have no use for.
						rest = rest[4:]
					reversal = rest[:1] == "R"
					if reversal:
						rest = rest[1:]
					if rest[:1] in ("C", "D"):
						negative = rest[0] == ("C" if reversal else "D")
						rest = rest[1:]
						if rest[:1].isalpha():
							# Some banks repeat the last letter of the currency.
							if rest[0] == current.opening.currency[2]:
								rest = rest[1:]
							else:
								raise BankFileError(number, "booking in another currency")
						found = re.match(r"(\d+,\d*)[NF]([A-Z0-9]{3})(.*)", rest)
						if found:
							amount = _amount(number, found.group(1), current.opening.currency)
							if negative:
								amount = -amount
							reference = found.group(3).split("//")[0]
							if reference == "NONREF":
								reference = ""
							booking = Booking(value_date, amount, found.group(2), reference, reversal=reversal)
							current.bookings.append(booking)
						else:
							raise BankFileError(number, "malformed booking")
					else:
						raise BankFileError(number, "unknown debit or credit mark")
				else:
					raise BankFileError(number, "booking before the opening balance")
			elif tag == "86":
				# After any other field this is a message from the bank.
				if previous == "61":
					_read_details(current.bookings[-1], value)
			elif tag in ("62F", "62M"):
				current.closing = _balance(number, value)
			elif tag == "-":
				_check_balances(number, current)
				statements.append(current)
				current = None
		else:
			raise BankFileError(number, "field outside a statement")
		previous = tag
	if current is not None:
		raise BankFileError(number, "the last statement has not ended")
	return statements


def invoice_numbers(booking: Booking) -> list[str]:
	"""The invoice numbers that the payer mentions, however they were typed."""
	numbers = []
	for text in (booking.reference, booking.purpose):
		for year, serial in INVOICE_NUMBER.findall(text):
			number = "INV-%s-%s" % (year, serial)
			if number not in numbers:
				numbers.append(number)
	return numbers


def reconcile(statement: BankStatement, invoices: list[Invoice]) -> list[Booking]:
	"""Pays the invoices that incoming money names. Returns the bookings that need a person."""
	unmatched = []
	for booking in statement.bookings:
		if booking.reversal and booking.amount.minor > 0:
			unmatched.append(booking)
		elif booking.amount.minor > 0:
			named = []
			for number in invoice_numbers(booking):
				for invoice in invoices:
					if invoice.number == number:
						if invoice.state is State.OPEN:
							if invoice.currency == booking.amount.currency:
								named.append(invoice)
			owed = total([invoice.balance for invoice in named], booking.amount.currency)
			if len(named) == 1 and booking.amount < owed:
				named[0].pay(booking.amount, booking.value_date, statement.reference)
			elif booking.amount == owed:
				for invoice in named:
					invoice.pay(invoice.balance, booking.value_date, statement.reference)
			else:
				unmatched.append(booking)
	return unmatched


def _fields(text: str) -> list[tuple[int, str, str]]:
	"""Line number, tag and value of each field. The closing dash counts as a tag."""
	fields: list[tuple[int, str, str]] = []
	for number, line in enumerate(text.splitlines(), 1):
		if line.strip() == "-":
			fields.append((number, "-", ""))
		elif line.strip():
			found = TAG.match(line)
			if found:
				fields.append((number, found.group(1), found.group(2)))
			elif fields and fields[-1][1] != "-":
				first, tag, value = fields[-1]
				fields[-1] = (first, tag, value + "\n" + line)
			else:
				raise BankFileError(number, "text outside a field")
	return fields


def _read_details(booking: Booking, value: str) -> None:
	# The bank wraps at 65 characters, even in the middle of a word.
	value = value.replace("\n", "")
	if re.match(r"\d{3}\?", value):
		for part in value.split("?")[1:]:
			if part[:2].isdigit():
				code = int(part[:2])
				if 20 <= code <= 29 or 60 <= code <= 63:
					booking.purpose += part[2:]
				elif code == 31:
					booking.iban = part[2:]
				elif code in (32, 33):
					booking.name += part[2:]
	else:
		booking.purpose = value


def _check_balances(number: int, statement: BankStatement) -> None:
	if statement.opening is None or statement.closing is None:
		raise BankFileError(number, "a balance is missing")
	expected = statement.opening
	for booking in statement.bookings:
		expected += booking.amount
	if expected != statement.closing:
		raise BankFileError(number, "the bookings give %s, not %s" % (expected, statement.closing))


def _balance(number: int, value: str) -> Money:
	found = BALANCE.fullmatch(value.strip())
	if not found or found.group(3) not in DECIMALS:
		raise BankFileError(number, "malformed balance")
	amount = _amount(number, found.group(4), found.group(3))
	if found.group(1) == "D":
		amount = -amount
	return amount


def _amount(number: int, text: str, currency: str) -> Money:
	major, minor = text.split(",")
	if len(minor) > DECIMALS[currency]:
		raise BankFileError(number, "too many decimals for " + currency)
	return Money(int(major + minor.ljust(DECIMALS[currency], "0")), currency)


def _date(number: int, text: str) -> date:
	try:
		return date(2000 + int(text[:2]), int(text[2:4]), int(text[4:6]))
	except ValueError:
		raise BankFileError(number, "malformed date") from None
