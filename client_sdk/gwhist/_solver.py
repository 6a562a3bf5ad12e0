"""The compiled search if it was built, and otherwise the Python one."""

from typing import TYPE_CHECKING

__all__ = ["COMPILED", "search"]

if TYPE_CHECKING:
    from gwhist import _solver_py as search
else:
    try:
        import gwhist._solver_c as search
    except ImportError:
        import gwhist._solver_py as search

COMPILED = search.__name__ == "gwhist._solver_c"
