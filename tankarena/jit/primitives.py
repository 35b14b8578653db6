"""Gives a plain Python function a machine-code twin, which kernels get in its place."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

# (numba's context, LLVM builder, signature, argument values) -> the result's LLVM value
Emitter = Callable[[Any, Any, Any, Any], Any]


def compiles_to(
    function: Callable[..., Any], returns: Callable[..., Any], *patterns: tuple[Any, ...]
) -> Callable[[Emitter], Emitter]:
    """Register the decorated emitter as the compiled form of `function`.

    Args:
        function: The Python function or operator.
        returns: Maps argument types to the result's type, or to None if they don't apply.
        patterns: The argument types to claim. By default, all.
    """

    @infer_global(function)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _keywords: Any) -> Any:
            result = returns(*arguments)
            return None if result is None else result(*arguments)

    def register(emitter: Emitter) -> Emitter:
        for pattern in patterns or [(types.VarArg(types.Any),)]:
            lower_builtin(function, *pattern)(emitter)
        return emitter

    return register
