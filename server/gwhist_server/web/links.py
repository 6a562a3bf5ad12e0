"""Where each page is: on the site, or among a report's files.

Names and ids hold only letters, digits and `-_@=,.`, so they need no quoting.
"""

HANDS_ON_A_PAGE = 100


class SiteLinks:
    is_live = True

    def __init__(self, root: str) -> None:
        """`root` is the path at which a proxy has the site, or empty."""
        self.root, self.home = root, f"{root}/"

    def static(self, name: str) -> str:
        return f"{self.root}/static/{name}"

    def tournament(self, tournament: str, first_row: int = 1) -> str:
        return f"{self.root}/tournaments/{tournament}" + f"?from={first_row}" * (first_row > 1)

    def tournament_ratings(self, tournament: str) -> str:
        return f"{self.root}/tournaments/{tournament}/ratings"

    def meetings(self, tournament: str, bot: str, opponent: str) -> str:
        return f"{self.root}/matches?tournament={tournament}&bot={bot}&opponent={opponent}"

    def bot(self, name: str, rules: str = "standard") -> str:
        return f"{self.root}/bots/{name}" + f"?rules={rules}" * (rules != "standard")

    def match(self, match: str, first_hand: int = 0) -> str:
        return f"{self.root}/matches/{match}" + f"?hand={first_hand}" * (first_hand > 0)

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
        return f"match-{match}" + f"-{first_hand}" * (first_hand > 0) + ".html"

    def record(self, match: str) -> str:
        return f"match-{match}.json"


Links = SiteLinks | ReportLinks
