"""The arena's state for Prometheus. It needs no database, so it works during an outage."""

import asyncio
import time
from collections.abc import Iterator
from itertools import product

from prometheus_client import PROCESS_COLLECTOR, Histogram, Metric
from prometheus_client.core import CounterMetricFamily as Counter
from prometheus_client.core import GaugeMetricFamily as Gauge

from gwhist_server.execution.executor import Executor
from gwhist_server.model.match import MatchKind
from gwhist_server.model.record import FaultKind, Outcome
from gwhist_server.scheduling.scheduler import Scheduler

_SAMPLE_S = 0.1
_LAG_BUCKETS_S = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0)


class Metrics:
    def __init__(self, scheduler: Scheduler, executor: Executor) -> None:
        self._scheduler, self._executor = scheduler, executor
        name, meaning = "gwhist_loop_lag_seconds", "How late the event loop runs."
        self._lag = Histogram(name, meaning, buckets=_LAG_BUCKETS_S, registry=None)

    async def measure_loop_lag(self) -> None:
        """Until cancelled."""
        while True:
            due = time.monotonic() + _SAMPLE_S
            await asyncio.sleep(_SAMPLE_S)
            self._lag.observe(max(0.0, time.monotonic() - due))

    def collect(self) -> Iterator[Metric]:
        scheduler, counts = self._scheduler, self._scheduler.counts
        matches = Counter("gwhist_matches", "Matches stored.", labels=["kind", "outcome"])
        for labels in product(MatchKind, Outcome):
            matches.add_metric(labels, counts.matches[labels])
        yield matches
        faults = Counter("gwhist_faults", "Faults, once for each bot and match.", labels=["kind"])
        for kind in FaultKind:
            faults.add_metric([kind], counts.faults[kind])
        yield faults
        yield Counter("gwhist_hands", "Hands in the matches stored.", counts.hands)
        yield Counter("gwhist_match_retries", "Attempts that the arena lost.", counts.retries)
        yield Gauge("gwhist_matches_queued", "Matches waiting to start.", scheduler.queued)
        yield Gauge("gwhist_matches_running", "Matches in play.", scheduler.running)
        yield Gauge("gwhist_bots_online", "Remote bots connected.", len(scheduler.lobby.online))
        yield Gauge("gwhist_slots", "Hosted matches that can run at once.", self._executor.slots)
        yield Gauge("gwhist_paused", "1 during an outage.", scheduler.outages.current is not None)
        if states := self._executor.worker_states():
            workers = Gauge("gwhist_cluster_workers", "The cluster's workers.", labels=["state"])
            for state, count in states.items():
                workers.add_metric([state], count)
            yield workers
        yield from self._lag.collect()
        yield from PROCESS_COLLECTOR.collect()
