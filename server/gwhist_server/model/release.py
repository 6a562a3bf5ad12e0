"""The release that an arena hands out to its authors."""

from pathlib import Path
from urllib.parse import urlsplit

import gwhist


def wheels_in(folder: Path) -> list[Path]:
    """Only those of this release."""
    return sorted(folder.glob(f"gwhist-{gwhist.__version__}-*.whl"))


def install_command(wheels_url: str, release: str) -> str:
    """The same in every shell. pip takes the wheel that fits its system."""
    url = urlsplit(wheels_url)
    trust = f" --trusted-host {url.netloc}" if url.scheme == "http" else ""
    return f"python -m pip install gwhist=={release} --find-links {wheels_url}{trust}"


def fits(release: str) -> bool:
    return release.split(".")[:2] == gwhist.__version__.split(".")[:2]
