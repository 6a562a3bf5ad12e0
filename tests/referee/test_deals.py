import hashlib
import re
from collections import Counter

from gwhist import DECK
from gwhist_server.referee.deals import deal, draw_key, rng_seed
from support.processes import ROOT
from support.wire import KEY


def test_the_documented_test_vector():
    page = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")
    assert KEY.hex() in page and hashlib.sha256(KEY).hexdigest() in page
    for pile, dealt in deal(KEY, 7)._asdict().items():
        assert re.search(rf"{pile} +{' '.join(map(str, dealt))}", page)


def test_the_method_in_the_proto_file_gives_the_same_deal():
    stream = hashlib.shake_256(KEY + bytes([0, 0, 1, 2])).digest(416)
    deck = [card for _, card in sorted((stream[8 * n : 8 * n + 8], DECK[n]) for n in range(52))]
    assert deal(KEY, 258) == (sorted(deck[:13]), sorted(deck[13:26]), deck[26:])


def test_deals_are_uniform():
    deals, seen = 20_000, Counter()
    for number in range(deals):
        leader, dealer, stock = deal(KEY, number)
        seen.update(
            [*(("leader", c) for c in leader), *(("dealer", c) for c in dealer), *enumerate(stock)]
        )
    expected = dict.fromkeys(range(26), deals / 52) | {"leader": deals / 4, "dealer": deals / 4}
    chi_square = sum((seen[p, c] - mean) ** 2 / mean for p, mean in expected.items() for c in DECK)
    # A deck's cards go to distinct places, which makes the mean 52 * 27 rather than 51 * 27.
    assert abs(chi_square - 52 * 27) < 3.3 * (2 * 52 * 27) ** 0.5


def test_keys():
    assert len({draw_key(None) for _ in range(9)}) == 9 and len(draw_key(None)) == 32
    assert draw_key("1") == draw_key("1") != draw_key("2")
    assert rng_seed(KEY, 0) != rng_seed(KEY, 1)
