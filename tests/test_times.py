from datetime import UTC, datetime

import pytest

from gwhist_server.model.errors import BadInput
from gwhist_server.model.times import parse_time


@pytest.mark.parametrize(
    "written",
    [
        "2030-01-31T23:59",
        "2030/01/31 23:59",
        "31.01.2030, 23:59",
        "31/01/2030 23:59",
        "1/31/2030 11:59 PM",
        "31 jan 2030 23:59",
        "January 31, 2030 11:59pm",
    ],
)
def test_a_date_with_one_reading_may_be_spelled_any_usual_way(written):
    assert parse_time(f"{written} +01:00", "due") == datetime(2030, 1, 31, 22, 59, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    "written", ["01/02/2030 12:00", "31/01/30 12:00", "2030-01-31 13:00 PM", "31 Jan 2030"]
)
def test_a_time_in_doubt_is_refused(written):
    with pytest.raises(BadInput) as refusal:
        parse_time(written, "due")
    assert refusal.value.field == "due"
