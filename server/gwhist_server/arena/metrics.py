"""The arena's state for Prometheus. It needs no database, so it works during an outage."""

from collections.abc import Iterator
from itertools import product
from types import SimpleNamespace
from typing import TYPE_CHECKING

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.model.record import FaultKind, MatchKind, Outcome

if TYPE_CHECKING:
    from prometheus_client import Metric


async def get_metrics(
    arena: Arena, caller: Caller, request: pb.GetMetricsRequest
) -> pb.GetMetricsResponse:
    from prometheus_client import generate_latest  # Most commands never need it.

    caller.require_results()
    collector = SimpleNamespace(collect=lambda: _collect(arena))
    return pb.GetMetricsResponse(text=generate_latest(collector).decode())


def _collect(arena: Arena) -> Iterator["Metric"]:
    from prometheus_client import PROCESS_COLLECTOR
    from prometheus_client.core import CounterMetricFamily as Counter
    from prometheus_client.core import GaugeMetricFamily as Gauge
    from prometheus_client.core import HistogramMetricFamily as Histogram
    from prometheus_client.utils import floatToGoString

    scheduler, counts = arena.scheduler, arena.scheduler.recorder.counts
    matches = Counter("gwhist_matches", "Matches stored.", labels=["kind", "outcome"])
    for labels in product(MatchKind, Outcome):
        matches.add_metric(labels, counts.matches[labels])
    yield matches
    faults = Counter("gwhist_faults", "Faults, once for each bot and match.", labels=["kind"])
    for kind in FaultKind:
        faults.add_metric([kind], counts.faults[kind])
    yield faults
    yield Counter("gwhist_hands", "Hands in the matches stored.", counts.hands)
    yield Counter("gwhist_match_retries", "Attempts that the arena lost.", scheduler.retries)
    yield Gauge("gwhist_matches_queued", "Matches waiting to start.", scheduler.queued)
    yield Gauge("gwhist_matches_running", "Matches in play.", len(scheduler.in_play))
    yield Gauge("gwhist_bots_online", "Remote bots connected.", len(scheduler.lobby.online))
    yield Gauge("gwhist_slots", "Hosted matches that can run at once.", scheduler.slots)
    yield Gauge("gwhist_paused", "1 during an outage.", scheduler.recorder.outage is not None)
    if cluster := scheduler.cluster:
        workers = Gauge("gwhist_cluster_workers", "Dask workers.", labels=["state"])
        for state, count in cluster.census().items():
            workers.add_metric([state], count)
        yield workers
    buckets = [(floatToGoString(bound), n) for bound, n in arena.loop_lag.at_most.items()]  # type: ignore[no-untyped-call]
    yield Histogram(
        "gwhist_loop_lag_seconds", "How late the event loop runs.", buckets, arena.loop_lag.total_s
    )
    yield from PROCESS_COLLECTOR.collect()
