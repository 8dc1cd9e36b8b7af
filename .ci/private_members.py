"""A mypy plugin: no package may use an underscored member of another package's class.

A subclass may use those that it inherits, through `self`, `cls` or `super()`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from mypy.errorcodes import ErrorCode
from mypy.nodes import CallExpr, MemberExpr, NameExpr, SuperExpr, TypeInfo
from mypy.plugin import Plugin
from mypy.types import Type

PRIVATE = ErrorCode("private-member", "Another package's underscored member", "General")
_OF_NAMED_TUPLES = {"_replace", "_asdict", "_make", "_fields", "_field_defaults"}


class PrivateMembers(Plugin):
    def get_attribute_hook(self, fullname: str) -> Callable[[Any], Type] | None:
        return self._hook(fullname, "default_attr_type")

    get_class_attribute_hook = get_attribute_hook

    def get_method_hook(self, fullname: str) -> Callable[[Any], Type] | None:
        return self._hook(fullname, "default_return_type")

    def _hook(self, fullname: str, usual: str) -> Callable[[Any], Type] | None:
        holder, _, member = fullname.rpartition(".")
        is_private = member[:1] == "_" and member[:2] != "__" and member not in _OF_NAMED_TUPLES
        if not is_private or not holder.startswith("wireplay"):
            return None
        found = self.lookup_fully_qualified(holder)
        if found and isinstance(found.node, TypeInfo):
            holder = (found.node.get_containing_type_info(member) or found.node).fullname
        return partial(_check, holder, member, usual)


def _check(holder: str, member: str, usual: str, context: Any) -> Type:
    use = context.context.callee if isinstance(context.context, CallExpr) else context.context
    is_inherited = isinstance(use, SuperExpr) or (
        isinstance(use, MemberExpr)
        and isinstance(use.expr, NameExpr)
        and use.expr.name in ("self", "cls")
    )
    is_foreign = holder.partition(".")[0] != context.api.tree.fullname.partition(".")[0]
    if is_foreign and not is_inherited:
        context.api.fail(
            f"{holder}.{member} is private to its package", context.context, code=PRIVATE
        )
    usual_type: Type = getattr(context, usual)
    return usual_type


def plugin(version: str) -> type[Plugin]:
    return PrivateMembers
