"""The pairing that docs/architecture.md shows, whose fixtures depend on results."""

import re

from support.processes import ROOT

_page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
_names = {}
exec(re.search(r"```python\n(.*?)```", _page, re.DOTALL)[1], _names)
Knockout = _names["Knockout"]
