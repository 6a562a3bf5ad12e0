"""gwhist ratings"""

from typing import Annotated

from typer import Argument, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_csv, print_json
from gwhist_server.cli.output.ratings import print_board, print_bot
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.rpc.documents import document, documents


@on_an_arena
def ratings(
    bot: Annotated[
        str | None, Argument(metavar="BOT", help="Show its versions and head-to-head records.")
    ] = None,
    rules: options.BoardRules = options.RuleSet.STANDARD,
    raw: Annotated[bool, Option("--raw", help="Count hands as played, luck and all.")] = False,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    *,
    target: Target,
) -> None:
    """Show the leaderboard, or one bot's record."""
    options.check_one_form(as_json, as_csv)
    with target.connect(only_looking=True) as client:
        if bot:
            found = client.GetBot(
                pb.GetBotRequest(name=bot.removesuffix(".py"), rules=rules.packed, raw=raw)
            )
            rows = [version.rating for version in found.versions if version.HasField("rating")]
        else:
            rows = list(
                client.GetRatings(pb.GetRatingsRequest(rules=rules.packed, raw=raw)).ratings
            )
    if as_json:
        print_json(document(found) if bot else documents(rows))
    elif as_csv:
        print_csv([field.name for field in pb.Rating.DESCRIPTOR.fields], documents(rows))
    elif bot:
        print_bot(found)
    else:
        print_board(rows, f"Ratings, {rules} rules" + ", luck left in" * raw)
