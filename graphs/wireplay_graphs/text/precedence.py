"""Where an operand needs brackets. The parser and the printer must agree on it."""

from __future__ import annotations

from wireplay_graphs.model import OF, Kind, Literal, Node

_CHOOSE, _OR, _AND, _NOT, _COMPARE, _BIT_OR, _BIT_XOR, _BIT_AND = range(8)
_SHIFT, _SUM, _PRODUCT, _SIGN, _POWER, _PRIMARY = range(8, 14)
_OF_KIND = {Kind.CHOOSE: _CHOOSE, Kind.COMPARE: _COMPARE, Kind.START: _SIGN}
_OF_OPERATOR = {"or": _OR, "and": _AND, "+": _SUM, "-": _SUM, "**": _POWER}
_OF_OPERATOR |= {"|": _BIT_OR, "^": _BIT_XOR, "&": _BIT_AND, "<<": _SHIFT, ">>": _SHIFT}


def needs_brackets(parent: Node, key: str, operand: Node | Literal | None) -> bool:
    """Whether `operand` would be read as something else, if it stood bare on that pin."""
    if operand is None:
        return False
    if isinstance(operand, Node):
        return _binding(operand) < _needed(parent, key)
    if operand.spelling[0] == "-":
        return _needed(parent, key) > _SIGN
    is_number = operand.spelling[0] in "0123456789."
    # `-3` is one literal, and `3.x` would read badly.
    return is_number and (key == OF or (parent.kind is Kind.UNARY and parent.name == "-"))


def _binding(node: Node) -> int:
    if node.kind is Kind.BINARY:
        return _OF_OPERATOR.get(node.name, _PRODUCT)
    if node.kind is Kind.UNARY:
        return _NOT if node.name == "not" else _SIGN
    return _OF_KIND.get(node.kind, _PRIMARY)


def _needed(parent: Node, key: str) -> int:
    match parent.kind:
        case Kind.BINARY if parent.name == "**":
            return _PRIMARY if key == "a" else _SIGN
        case Kind.BINARY:
            return _binding(parent) + (key == "b")
        case Kind.UNARY:
            return _binding(parent)
        case Kind.COMPARE:
            return _BIT_OR
        case Kind.CHOOSE:
            return _CHOOSE if key == "no" else _OR
        case Kind.COLLECT | Kind.EACH if key != "value":
            return _OR
        case Kind.MEMBER | Kind.INDEX | Kind.CALL | Kind.START if key == OF:
            return _PRIMARY
    return _CHOOSE
