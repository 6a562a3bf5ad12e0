"""The pairing that docs/architecture.md shows, whose fixtures depend on results."""

from support.docs import code_in, run_code

Knockout = run_code(code_in("architecture.md")[0])["Knockout"]
