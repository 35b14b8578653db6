"""numba's types for records and tables."""

import functools
import operator
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer
from numba.extending import lower_builtin, models, register_model, typeof_impl

from tankarena.jit.lanes import LanesType
from tankarena.jit.primitives import compiles_to
from tankarena.jit.records import Record, RecordClass, Table


class RecordType(types.Record):  # type: ignore[misc]
    """A record whose fields may be lanes, which no NumPy dtype can express."""

    def __init__(self, kind: type[Record], fields: dict[str, Any], label: str) -> None:
        self.kind, self.label = kind, f"{kind.__name__}{label}"
        members = [
            (name, {"type": fields[name], "offset": kind.offset_of(name)}) for name in fields
        ]
        super().__init__(members, kind.dtype.itemsize, aligned=False)
        self.name = self.label

    @property
    def dtype(self) -> Any:
        """The memory's layout."""
        return self.kind.dtype

    @property
    def key(self) -> Any:
        """What makes two types the same."""
        return self.kind, self.label

    @property
    def mangling_args(self) -> Any:
        """The type's part in a symbol's name, which is the same in every process."""
        return self.label, ()


register_model(RecordType)(models.RecordModel)


@functools.cache
def numba_type(kind: type[Record]) -> RecordType:
    """Return the type under which kernels see a record, or a whole table."""
    if issubclass(kind, Table):
        columns = _cell_types(kind)
        return RecordType(kind, {name: LanesType(columns[name], kind.rows) for name in columns}, "")
    fields = {}
    for name in kind.annotations():
        field = kind.dtype[name]
        item = (
            numba_type(kind.nested[name]) if name in kind.nested else numba.from_dtype(field.base)
        )
        fields[name] = types.NestedArray(item, field.shape) if field.shape else item
    return RecordType(kind, fields, "")


def _cell_types(table: type[Table[Any, Any]]) -> dict[str, Any]:
    # A row reads and writes only a flag's first byte, which is its lowest on all numba's platforms.
    return {n: types.boolean if n in table.flags else types.int32 for n in table.annotations()}


@typeof_impl.register(RecordClass)  # type: ignore[untyped-decorator]
def _type_of_class(kind: type[Record], _context: Any) -> Any:
    return types.TypeRef(numba_type(kind))


def _row_type(table: Any, row: Any) -> Any:
    is_table = isinstance(table, RecordType) and issubclass(table.kind, Table)
    if is_table and isinstance(row, types.Integer):
        return RecordType(table.kind, _cell_types(table.kind), "Row")
    return None


@compiles_to(operator.getitem, _row_type, (RecordType, types.Integer))
def _row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """A row is the table's own layout, moved along by four bytes for each row before it."""
    table, row = values[0], context.cast(builder, values[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, row, row.type(signature.args[0].kind.rows))
    first_cell = builder.bitcast(table, cgutils.int32_t.as_pointer())
    return builder.bitcast(builder.gep(first_cell, [row], inbounds=True), table.type)


@infer
class _ConstantRow(AbstractTemplate):  # type: ignore[misc]
    """Left to itself, numba takes `table[0]` for a record's first field."""

    key = "static_getitem"

    def generic(self, arguments: Any, _keywords: Any) -> Any:
        table, row = arguments
        result = _row_type(table, types.intp) if isinstance(row, int) else None
        return result and result(table, types.literal(row))


@lower_builtin("static_getitem", RecordType, types.IntegerLiteral)  # type: ignore[untyped-decorator]
def _constant_row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _row(context, builder, signature, [values[0], cgutils.intp_t(values[1])])
