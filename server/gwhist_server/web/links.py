"""Where each page is: on the site, or among a report's files.

Names and ids hold only letters, digits and `-_@=,.`, so they need no quoting.
"""

HANDS_ON_A_PAGE = 100


def _unless(default: object, prefix: str, value: object) -> str:
    return "" if value == default else f"{prefix}{value}"


class SiteLinks:
    is_live = True

    def __init__(self, root: str) -> None:
        """`root` is the path at which a proxy has the site, or empty."""
        self.root, self.home = root, f"{root}/"

    def static(self, name: str) -> str:
        return f"{self.root}/static/{name}"

    def tournament(self, tournament: str, first_row: int = 1) -> str:
        return f"{self.root}/tournaments/{tournament}{_unless(1, '?from=', first_row)}"

    def tournament_ratings(self, tournament: str) -> str:
        return f"{self.root}/tournaments/{tournament}/ratings"

    def meetings(self, tournament: str, bot: str, opponent: str) -> str:
        return f"{self.root}/matches?tournament={tournament}&bot={bot}&opponent={opponent}"

    def bot(self, name: str, rules: str = "standard") -> str:
        return f"{self.root}/bots/{name}{_unless('standard', '?rules=', rules)}"

    def match(self, match: str, first_hand: int = 0) -> str:
        return f"{self.root}/matches/{match}{_unless(0, '?hand=', first_hand)}"

    def record(self, match: str) -> str:
        return f"{self.root}/api/matches/{match}"


class ReportLinks:
    """All of a report's pages lie in one folder. Each link is also that page's file name."""

    is_live = False
    root, home = "", "index.html"

    def static(self, name: str) -> str:
        return f"static/{name}"

    def tournament(self, tournament: str, first_row: int = 1) -> str:
        return f"from-{first_row}.html" if first_row > 1 else self.home

    def tournament_ratings(self, tournament: str) -> str:
        return "ratings.html"

    def meetings(self, tournament: str, bot: str, opponent: str) -> str:
        return f"{self.bot(bot)}#against-{opponent}"

    def bot(self, name: str, rules: str = "standard") -> str:
        return f"bot-{name}.html"

    def match(self, match: str, first_hand: int = 0) -> str:
        return f"match-{match}{_unless(0, '-', first_hand)}.html"

    def record(self, match: str) -> str:
        return f"match-{match}.json"


Links = SiteLinks | ReportLinks
