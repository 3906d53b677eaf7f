"""A Numba pipeline for functions that are only ever linked into a kernel.

Numba optimises each function, with all that it calls, and turns it into machine code. For a callee
six levels down that is six times over, and only the kernel's copy runs. Leaving the work to the
kernel halves the time to compile. The hooks are private, so pyproject.toml caps Numba's version.
"""

from copy import copy
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class LinkOnlyCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        codegen = copy(self.state.targetctx.codegen())
        codegen.set_env = lambda name, environment: None  # there is no machine code to give it to
        self.state.library = _LinkOnlyLibrary(codegen, function.__qualname__)
        return super().compile_extra(function)
