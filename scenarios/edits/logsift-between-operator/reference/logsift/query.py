"""The query language: tokens, syntax tree, parser, evaluator and printer.

Grammar
=======

From the loosest binding to the tightest::

    or          and ("or" and)*
    and         not ("and" not)*
    not         "not" not | comparison
    comparison  sum [COMPARE sum | ["not"] "in" list | "is" ["not"] "null"
                     | ["not"] "between" sum "and" sum]
    sum         product (("+" | "-") product)*
    product     unary (("*" | "/" | "%") unary)*
    unary       "-" unary | primary
    primary     literal | field | name list | "(" or ")"
    list        "(" [or ("," or)*] ")"

COMPARE is one of ``= != < <= > >= ~ !~``. Keywords may be in any case.

Values
======

A number may carry a unit: durations become seconds (``250ms``) and sizes
become bytes (``4kb``). A missing field is null. Log lines are untidy, so
evaluation never raises: arithmetic on the wrong type gives null, and a
comparison with null is false.
"""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum, IntEnum, auto
from functools import lru_cache
from ipaddress import ip_address, ip_network

from logsift.records import Record, Value, as_number, as_text


class QueryError(ValueError):
    """A mistake in a query. `position` counts characters from 0."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(f"{message} at column {position + 1}")
        self.position = position

    def show(self, source: str) -> str:
        """The message, the query, and a caret under the mistake."""
        return f"{self}\n  {source}\n  {' ' * self.position}^"


# Tokens


class Kind(Enum):
    NUMBER = auto()
    STRING = auto()
    NAME = auto()
    KEYWORD = auto()
    SYMBOL = auto()
    END = auto()


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str
    position: int
    value: Value = None

    def __str__(self) -> str:
        if self.kind is Kind.END:
            return "the end of the query"
        return repr(self.text)


KEYWORDS = {"and", "between", "false", "in", "is", "not", "null", "or", "true"}
CONSTANTS: dict[str, Value] = {"true": True, "false": False, "null": None}
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=", "~", "!~")
ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", '"': '"', "'": "'"}

UNITS: dict[str, float] = {
    "ms": 0.001,
    "s": 1,
    "m": 60,
    "h": 3600,
    "d": 86400,
    "kb": 1024,
    "mb": 1024**2,
    "gb": 1024**3,
}

NAME = re.compile(r"[^\W\d][\w.]*")
NUMBER = re.compile(r"(\d+(?:\.\d+)?(?:e[+-]?\d+)?)([A-Za-z]*)")
SYMBOL = re.compile(r"!=|!~|<=|>=|[=<>~+\-*/%(),]")


def tokenize(source: str) -> list[Token]:
    """Split a query into tokens. The last one is always END."""
    tokens = []
    position = 0
    while position < len(source):
        if source[position].isspace():
            position += 1
            continue
        token = _read_token(source, position)
        tokens.append(token)
        position += len(token.text)
    tokens.append(Token(Kind.END, "", position))
    return tokens


def _read_token(source: str, start: int) -> Token:
    if source[start] in "\"'":
        return _read_string(source, start)
    if source[start] == "`":
        return _read_quoted_name(source, start)
    if found := NUMBER.match(source, start):
        return _read_number(found)
    if found := NAME.match(source, start):
        word = found.group()
        if word.lower() in KEYWORDS:
            return Token(Kind.KEYWORD, word, start, word.lower())
        return Token(Kind.NAME, word, start, word)
    if found := SYMBOL.match(source, start):
        return Token(Kind.SYMBOL, found.group(), start, found.group())
    raise QueryError(f"unexpected {source[start]!r}", start)


def _read_string(source: str, start: int) -> Token:
    characters: list[str] = []
    position = start + 1
    while position < len(source):
        character = source[position]
        if character == source[start]:
            text = source[start : position + 1]
            return Token(Kind.STRING, text, start, "".join(characters))
        following = source[position + 1 : position + 2]
        # Any other backslash is kept, so that patterns need no doubling.
        if character == "\\" and following in ESCAPES:
            character = ESCAPES[following]
            position += 1
        characters.append(character)
        position += 1
    raise QueryError("unclosed string", start)


def _read_quoted_name(source: str, start: int) -> Token:
    end = source.find("`", start + 1)
    if end < 0:
        raise QueryError("unclosed field name", start)
    if end == start + 1:
        raise QueryError("empty field name", start)
    return Token(Kind.NAME, source[start : end + 1], start, source[start + 1 : end])


def _read_number(found: re.Match[str]) -> Token:
    digits, unit = found.groups()
    value = int(digits) if digits.isdigit() else float(digits)
    if unit:
        if unit.lower() not in UNITS:
            raise QueryError(f"unknown unit {unit!r}", found.start(2))
        value *= UNITS[unit.lower()]
    return Token(Kind.NUMBER, found.group(), found.start(), value)


# Syntax tree


class Node:
    """A part of a query. Nodes are immutable and compare by content."""


@dataclass(frozen=True)
class Literal(Node):
    value: Value


@dataclass(frozen=True)
class Field(Node):
    name: str


@dataclass(frozen=True)
class Call(Node):
    name: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Negate(Node):
    operand: Node


@dataclass(frozen=True)
class Arithmetic(Node):
    symbol: str
    left: Node
    right: Node


@dataclass(frozen=True)
class Compare(Node):
    symbol: str
    left: Node
    right: Node


@dataclass(frozen=True)
class In(Node):
    operand: Node
    options: tuple[Node, ...]
    negated: bool


@dataclass(frozen=True)
class Between(Node):
    operand: Node
    low: Node
    high: Node
    negated: bool


@dataclass(frozen=True)
class IsNull(Node):
    operand: Node
    negated: bool


@dataclass(frozen=True)
class Not(Node):
    operand: Node


@dataclass(frozen=True)
class And(Node):
    left: Node
    right: Node


@dataclass(frozen=True)
class Or(Node):
    left: Node
    right: Node


# Parser


def parse(source: str) -> Node:
    """The syntax tree of a query. Raises QueryError."""
    parser = _Parser(tokenize(source))
    node = parser.parse_or()
    if parser.current.kind is not Kind.END:
        raise QueryError(f"unexpected {parser.current}", parser.current.position)
    return node


class _Parser:
    """Recursive descent, with one method for each rule of the grammar."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.index = 0

    @property
    def current(self) -> Token:
        return self.tokens[self.index]

    def advance(self) -> Token:
        token = self.current
        if token.kind is not Kind.END:
            self.index += 1
        return token

    def accept(self, *words: str) -> str | None:
        """Consume the next token if it is one of these keywords or symbols."""
        token = self.current
        if token.kind in (Kind.KEYWORD, Kind.SYMBOL) and token.value in words:
            self.advance()
            return str(token.value)
        return None

    def expect(self, word: str) -> None:
        if not self.accept(word):
            message = f"expected {word!r} but found {self.current}"
            raise QueryError(message, self.current.position)

    def parse_or(self) -> Node:
        node = self.parse_and()
        while self.accept("or"):
            node = Or(node, self.parse_and())
        return node

    def parse_and(self) -> Node:
        node = self.parse_not()
        while self.accept("and"):
            node = And(node, self.parse_not())
        return node

    def parse_not(self) -> Node:
        if self.accept("not"):
            return Not(self.parse_not())
        return self.parse_comparison()

    def parse_comparison(self) -> Node:
        left = self.parse_sum()
        if symbol := self.accept(*COMPARISONS):
            position = self.current.position
            right = self.parse_sum()
            if symbol in ("~", "!~"):
                _check_pattern(right, position)
            return Compare(symbol, left, right)
        if self.accept("is"):
            negated = self.accept("not") is not None
            self.expect("null")
            return IsNull(left, negated)
        negated = self.accept("not") is not None
        if self.accept("between"):
            low = self.parse_sum()
            self.expect("and")
            return Between(left, low, self.parse_sum(), negated)
        if negated:
            self.expect("in")
            return In(left, self.parse_list(), negated=True)
        if self.accept("in"):
            return In(left, self.parse_list(), negated=False)
        return left

    def parse_sum(self) -> Node:
        node = self.parse_product()
        while symbol := self.accept("+", "-"):
            node = Arithmetic(symbol, node, self.parse_product())
        return node

    def parse_product(self) -> Node:
        node = self.parse_unary()
        while symbol := self.accept("*", "/", "%"):
            node = Arithmetic(symbol, node, self.parse_unary())
        return node

    def parse_unary(self) -> Node:
        if self.accept("-"):
            return Negate(self.parse_unary())
        return self.parse_primary()

    def parse_primary(self) -> Node:
        if self.accept("("):
            node = self.parse_or()
            self.expect(")")
            return node
        if word := self.accept(*CONSTANTS):
            return Literal(CONSTANTS[word])
        token = self.advance()
        if token.kind in (Kind.NUMBER, Kind.STRING):
            return Literal(token.value)
        if token.kind is not Kind.NAME:
            raise QueryError(f"expected a value but found {token}", token.position)
        if self.current.text == "(":
            return self.parse_call(token)
        return Field(str(token.value))

    def parse_call(self, token: Token) -> Node:
        name = token.text.lower()
        if name not in FUNCTIONS:
            close = get_close_matches(name, FUNCTIONS, n=1)
            hint = f" (did you mean {close[0]}?)" if close else ""
            raise QueryError(f"unknown function {name}{hint}", token.position)
        arguments = self.parse_list()
        function = FUNCTIONS[name]
        if not function.accepts(len(arguments)):
            raise QueryError(f"{name} takes {function.arity}", token.position)
        return Call(name, arguments)

    def parse_list(self) -> tuple[Node, ...]:
        self.expect("(")
        if self.accept(")"):
            return ()
        items = [self.parse_or()]
        while self.accept(","):
            items.append(self.parse_or())
        self.expect(")")
        return tuple(items)


def _check_pattern(node: Node, position: int) -> None:
    if isinstance(node, Literal) and _pattern(as_text(node.value)) is None:
        raise QueryError("invalid regular expression", position)


@lru_cache(maxsize=256)
def _pattern(text: str) -> re.Pattern[str] | None:
    try:
        return re.compile(text)
    except re.error:
        return None


# Functions


@dataclass(frozen=True)
class Function:
    """Unless `sees_null` is set, a null argument gives null without a call."""

    run: Callable[..., Value]
    least: int
    most: int | None
    sees_null: bool = False

    def accepts(self, count: int) -> bool:
        return self.least <= count and (self.most is None or count <= self.most)

    @property
    def arity(self) -> str:
        if self.most is None:
            return f"{self.least} or more arguments"
        if self.most != self.least:
            return f"{self.least} to {self.most} arguments"
        return "1 argument" if self.least == 1 else f"{self.least} arguments"


def _lower(text: Value) -> Value:
    return as_text(text).lower()


def _upper(text: Value) -> Value:
    return as_text(text).upper()


def _trim(text: Value) -> Value:
    return as_text(text).strip()


def _length(text: Value) -> Value:
    return len(as_text(text))


def _contains(text: Value, part: Value) -> Value:
    return as_text(part) in as_text(text)


def _starts_with(text: Value, prefix: Value) -> Value:
    return as_text(text).startswith(as_text(prefix))


def _ends_with(text: Value, suffix: Value) -> Value:
    return as_text(text).endswith(as_text(suffix))


def _part(text: Value, separator: Value, index: Value) -> Value:
    """One piece of a split text, counted from 0, or from the end if negative."""
    if not isinstance(index, int) or separator == "":
        return None
    pieces = as_text(text).split(as_text(separator))
    if -len(pieces) <= index < len(pieces):
        return pieces[index]
    return None


def _extract(text: Value, expression: Value) -> Value:
    """The first group of the first match, or all of it if there is no group."""
    pattern = _pattern(as_text(expression))
    if pattern is None:
        return None
    found = pattern.search(as_text(text))
    if found is None:
        return None
    return found.group(1 if pattern.groups else 0)


def _absolute(value: Value) -> Value:
    number = as_number(value)
    return None if number is None else abs(number)


def _round(value: Value, places: Value = 0) -> Value:
    number = as_number(value)
    if number is None or not isinstance(places, int):
        return None
    return round(number, places) if places else round(number)


def _bucket(value: Value, width: Value) -> Value:
    """Round down to a multiple: bucket(status, 100) is 400 for 404."""
    number = as_number(value)
    step = as_number(width)
    if number is None or step is None or step <= 0:
        return None
    return number // step * step


def _in_network(address: Value, network: Value) -> Value:
    try:
        return ip_address(as_text(address)) in ip_network(as_text(network), strict=False)
    except ValueError:
        return None


def _coalesce(*values: Value) -> Value:
    for value in values:
        if value is not None:
            return value
    return None


def _choose(condition: Value, then: Value, otherwise: Value) -> Value:
    return then if condition else otherwise


FUNCTIONS = {
    "abs": Function(_absolute, 1, 1),
    "bucket": Function(_bucket, 2, 2),
    "coalesce": Function(_coalesce, 1, None, sees_null=True),
    "contains": Function(_contains, 2, 2),
    "ends_with": Function(_ends_with, 2, 2),
    "extract": Function(_extract, 2, 2),
    "if": Function(_choose, 3, 3, sees_null=True),
    "in_network": Function(_in_network, 2, 2),
    "length": Function(_length, 1, 1),
    "lower": Function(_lower, 1, 1),
    "number": Function(as_number, 1, 1),
    "part": Function(_part, 3, 3),
    "round": Function(_round, 1, 2),
    "starts_with": Function(_starts_with, 2, 2),
    "text": Function(as_text, 1, 1),
    "trim": Function(_trim, 1, 1),
    "upper": Function(_upper, 1, 1),
}


# Evaluator

OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
}

ORDERINGS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def evaluate(node: Node, record: Record) -> Value:
    """The value of an expression for one record."""
    if isinstance(node, Literal):
        return node.value
    if isinstance(node, Field):
        return record.get(node.name)
    if isinstance(node, Call):
        function = FUNCTIONS[node.name]
        values = [evaluate(argument, record) for argument in node.arguments]
        if None in values and not function.sees_null:
            return None
        return function.run(*values)
    if isinstance(node, Negate):
        return _calculate("-", 0, evaluate(node.operand, record))
    if isinstance(node, Arithmetic):
        left = evaluate(node.left, record)
        right = evaluate(node.right, record)
        return _calculate(node.symbol, left, right)
    if isinstance(node, Compare):
        left = evaluate(node.left, record)
        right = evaluate(node.right, record)
        return _compare(node.symbol, left, right)
    if isinstance(node, In):
        value = evaluate(node.operand, record)
        if value is None:
            return False
        options = (evaluate(option, record) for option in node.options)
        return any(_compare("=", value, option) for option in options) != node.negated
    if isinstance(node, Between):
        value = evaluate(node.operand, record)
        to_low = _order(value, evaluate(node.low, record))
        to_high = _order(value, evaluate(node.high, record))
        if to_low is None or to_high is None:
            return False
        return (to_low >= 0 and to_high <= 0) != node.negated
    if isinstance(node, IsNull):
        return (evaluate(node.operand, record) is None) != node.negated
    if isinstance(node, Not):
        return not evaluate(node.operand, record)
    if isinstance(node, And):
        return bool(evaluate(node.left, record) and evaluate(node.right, record))
    if isinstance(node, Or):
        return bool(evaluate(node.left, record) or evaluate(node.right, record))
    raise TypeError(f"unknown node {node!r}")


def _calculate(symbol: str, left: Value, right: Value) -> Value:
    first = as_number(left)
    second = as_number(right)
    if first is None or second is None:
        return None
    try:
        result = OPERATIONS[symbol](first, second)
        return result if math.isfinite(result) else None
    except ArithmeticError:
        return None


def _compare(symbol: str, left: Value, right: Value) -> bool:
    if left is None or right is None:
        return False
    if symbol in ("~", "!~"):
        pattern = _pattern(as_text(right))
        if pattern is None:
            return False
        return (pattern.search(as_text(left)) is not None) == (symbol == "~")
    order = _order(left, right)
    if order is None:
        return symbol == "!="
    return ORDERINGS[symbol](order, 0)


def _order(left: Value, right: Value) -> int | None:
    """-1, 0 or 1, or None if the values cannot be compared.

    Two strings compare as text. Next to a number, a string counts as the
    number that it spells.
    """
    if isinstance(left, str) and isinstance(right, str):
        return (left > right) - (left < right)
    if isinstance(left, bool) and isinstance(right, bool):
        return left - right
    first = as_number(left)
    second = as_number(right)
    if first is None or second is None:
        return None
    return (first > second) - (first < second)


# Printer


class Binding(IntEnum):
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    UNARY = auto()
    PRIMARY = auto()


def unparse(node: Node) -> str:
    """Text that parses to the same tree, with no needless parentheses."""
    if isinstance(node, Literal):
        return _literal_text(node.value)
    if isinstance(node, Field):
        return _field_text(node.name)
    if isinstance(node, Call):
        return node.name + _list_text(node.arguments)
    if isinstance(node, Negate):
        return "-" + _operand(node.operand, Binding.UNARY)
    if isinstance(node, Arithmetic):
        return _chain(node.left, node.symbol, node.right, _binding(node))
    if isinstance(node, Compare):
        left = _operand(node.left, Binding.SUM)
        right = _operand(node.right, Binding.SUM)
        return f"{left} {node.symbol} {right}"
    if isinstance(node, In):
        word = "not in" if node.negated else "in"
        return f"{_operand(node.operand, Binding.SUM)} {word} {_list_text(node.options)}"
    if isinstance(node, Between):
        word = "not between" if node.negated else "between"
        low = _operand(node.low, Binding.SUM)
        high = _operand(node.high, Binding.SUM)
        return f"{_operand(node.operand, Binding.SUM)} {word} {low} and {high}"
    if isinstance(node, IsNull):
        word = "is not" if node.negated else "is"
        return f"{_operand(node.operand, Binding.SUM)} {word} null"
    if isinstance(node, Not):
        return "not " + _operand(node.operand, Binding.NOT)
    if isinstance(node, And):
        return _chain(node.left, "and", node.right, Binding.AND)
    if isinstance(node, Or):
        return _chain(node.left, "or", node.right, Binding.OR)
    raise TypeError(f"unknown node {node!r}")


def _binding(node: Node) -> Binding:
    if isinstance(node, Or):
        return Binding.OR
    if isinstance(node, And):
        return Binding.AND
    if isinstance(node, Not):
        return Binding.NOT
    if isinstance(node, (Compare, In, Between, IsNull)):
        return Binding.COMPARISON
    if isinstance(node, Arithmetic):
        return Binding.SUM if node.symbol in "+-" else Binding.PRODUCT
    if isinstance(node, Negate):
        return Binding.UNARY
    return Binding.PRIMARY


def _operand(node: Node, least: int) -> str:
    text = unparse(node)
    return text if _binding(node) >= least else f"({text})"


def _chain(left: Node, word: str, right: Node, binding: Binding) -> str:
    # Chains group to the left, so an equal on the right needs parentheses.
    return f"{_operand(left, binding)} {word} {_operand(right, binding + 1)}"


def _list_text(items: Iterable[Node]) -> str:
    return "(" + ", ".join(unparse(item) for item in items) + ")"


def _field_text(name: str) -> str:
    if NAME.fullmatch(name) and name.lower() not in KEYWORDS:
        return name
    return f"`{name}`"


def _literal_text(value: Value) -> str:
    if value is None:
        return "null"
    if not isinstance(value, str):
        return as_text(value)
    text = value.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + text.replace("\n", "\\n").replace("\t", "\\t") + '"'


# Analysis


def fields(node: Node) -> set[str]:
    """The names of the fields that an expression reads."""
    if isinstance(node, Field):
        return {node.name}
    if isinstance(node, Call):
        return set().union(*map(fields, node.arguments))
    if isinstance(node, In):
        return fields(node.operand).union(*map(fields, node.options))
    if isinstance(node, Between):
        return fields(node.operand) | fields(node.low) | fields(node.high)
    if isinstance(node, (Negate, IsNull, Not)):
        return fields(node.operand)
    if isinstance(node, (Arithmetic, Compare, And, Or)):
        return fields(node.left) | fields(node.right)
    return set()


def rename(node: Node, names: dict[str, str]) -> Node:
    """The same expression for a log that calls its fields something else."""
    if isinstance(node, Field):
        return Field(names.get(node.name, node.name))
    if isinstance(node, Call):
        return Call(node.name, tuple(rename(item, names) for item in node.arguments))
    if isinstance(node, In):
        options = tuple(rename(item, names) for item in node.options)
        return In(rename(node.operand, names), options, node.negated)
    if isinstance(node, Between):
        low, high = rename(node.low, names), rename(node.high, names)
        return Between(rename(node.operand, names), low, high, node.negated)
    if isinstance(node, IsNull):
        return IsNull(rename(node.operand, names), node.negated)
    if isinstance(node, (Negate, Not)):
        return type(node)(rename(node.operand, names))
    if isinstance(node, (Arithmetic, Compare)):
        return type(node)(node.symbol, rename(node.left, names), rename(node.right, names))
    if isinstance(node, (And, Or)):
        return type(node)(rename(node.left, names), rename(node.right, names))
    return node


def conditions(node: Node) -> list[Node]:
    """The parts that must all hold, from left to right."""
    if isinstance(node, And):
        return conditions(node.left) + conditions(node.right)
    return [node]


class Query:
    """A parsed query, ready to run on many records.

    Example
    =======

    >>> slow = Query("status >= 500 or took > 250ms")
    >>> slow.matches({"status": 200, "took": 0.3})
    True
    """

    def __init__(self, source: str, aliases: dict[str, str] | None = None) -> None:
        self.tree = rename(parse(source), aliases or {})

    def __str__(self) -> str:
        return unparse(self.tree)

    @property
    def fields(self) -> set[str]:
        return fields(self.tree)

    def value(self, record: Record) -> Value:
        return evaluate(self.tree, record)

    def matches(self, record: Record) -> bool:
        return bool(self.value(record))

    def filter(self, records: Iterable[Record]) -> Iterator[Record]:
        return (record for record in records if self.matches(record))

    def why_not(self, record: Record) -> list[str]:
        """Each condition that a record fails, with the values that it saw."""
        reasons = []
        for condition in conditions(self.tree):
            if evaluate(condition, record):
                continue
            names = sorted(fields(condition))
            seen = [f"{name} is {_literal_text(record.get(name))}" for name in names]
            reasons.append("; ".join([unparse(condition), *seen]))
        return reasons

    def unknown_fields(self, records: Iterable[Record]) -> list[str]:
        """The fields that no record has. They are probably misspelt."""
        missing = self.fields
        for record in records:
            missing.difference_update(record)
            if not missing:
                break
        return sorted(missing)
