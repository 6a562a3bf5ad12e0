"""The arena's connection to a Dask scheduler."""

import asyncio
import logging
import re
import ssl
import uuid
import warnings
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from gwhist._internal.channel import is_local
from gwhist_server.execution.cluster import dask_worker
from gwhist_server.model.errors import ArenaError, BadInput, NotFound, Unavailable
from gwhist_server.model.text import one_line, quoted

_CONNECT_S = 10
_ANSWER_S = 30
_CLOSE_S = 1
_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[\da-f:]+\]):(\d{1,5})/?", re.ASCII)
_GIVE_FILES = (
    "give an authority as {cluster_ca}, a certificate as {cluster_cert} and its unencrypted key as "
    "{cluster_key}, in PEM form"
)


class Connection:
    def __init__(
        self,
        address: str,
        ca: Path | None,
        cert: Path | None,
        key: Path | None,
        insecure: bool = False,
    ) -> None:
        if not (found := _ADDRESS.fullmatch(address.strip().lower())) or int(found[3]) >= 2**16:
            like = "like tcp://HOST:8786 or tls://HOST:8786"
            problem = f"takes a Dask scheduler's address, {like}, not {quoted(address)}"
            raise BadInput(problem, field="cluster")
        scheme = found[1] or ("tls" if ca or cert or key else "tcp")
        if ca or cert or key:
            if scheme != "tls":
                raise BadInput("must begin with tls:// to use certificates", field="cluster")
            _check_files(ca, cert, key)
        self.address = f"{scheme}://{found[2]}:{found[3]}"
        self._files = {"tls_ca_file": ca, "tls_client_cert": cert, "tls_client_key": key}
        self._client: Any = None
        if scheme == "tcp" and not (insecure or is_local(f"{found[2]}:{found[3]}")):
            raise BadInput(
                "without TLS, whoever can reach a cluster's ports can read bots' code, forge "
                "results and run code here",
                f"{_GIVE_FILES}, or accept that with `insecure = true` in the settings",
            )

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        try:
            await self.connect()
            yield
        finally:
            await self.close()

    async def connect(self) -> None:
        await self.close()
        distributed = await asyncio.to_thread(_import_distributed)
        files = {name: str(file) for name, file in self._files.items() if file}
        try:
            # Whatever is not given here comes from Dask's own configuration.
            security = distributed.Security(**files)
            if self.address.startswith("tls") and not security.tls_ca_file:
                raise BadInput("tls:// needs certificates", _GIVE_FILES)
            self._client = distributed.Client(
                self.address,
                asynchronous=True,
                set_as_default=False,
                timeout=_CONNECT_S,
                security=security,
                name="gwhist",
            )
            # Dask's own timeout misses a port that accepts the connection and then says nothing.
            async with asyncio.timeout(_CONNECT_S + 2):
                await self._client
                await self._client.run_on_scheduler(dask_worker.is_installed)
        except ImportError:
            raise ArenaError(
                f"the Dask scheduler at {self.address} needs this gwhist, as its workers do"
            ) from None
        except (OSError, TypeError) as error:
            raise Unavailable(
                f"the cluster at {self.address} cannot be reached ({_cause(error)})",
                "give the address that `dask scheduler` printed after 'Scheduler at', with its "
                "tcp:// or tls://, and for TLS a certificate from the same authority",
            ) from None

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            with suppress(Exception):  # It may be lost already.
                await asyncio.wait_for(client.close(), _CLOSE_S)

    async def workers(self) -> dict[str, int]:
        """The threads of each, by address."""
        async with asyncio.timeout(_ANSWER_S):
            return dict(await self._client.nthreads())

    async def ask(self, worker: str, function: Callable[..., Any], *arguments: object) -> Any:
        """At once, however busy the worker's threads are."""
        return (await self._client.run(function, *arguments, workers=[worker]))[worker]

    async def run_task(self, worker: str, function: Callable[..., Any], order: bytes) -> Any:
        """On that worker and no other. If this is cancelled, so is the task."""
        key = f"gwhist-match-{uuid.uuid4().hex}"
        future = self._client.submit(function, order, key.encode(), key=key, workers=[worker])
        # Cancelled while it looks for a lost result, Dask leaves a task to log a traceback.
        waiting = asyncio.ensure_future(future)
        waiting.add_done_callback(lambda _: waiting.cancelled() or waiting.exception())
        try:
            await asyncio.wait([waiting])
            return waiting.result()
        finally:
            future.release()


def _check_files(ca: Path | None, cert: Path | None, key: Path | None) -> None:
    if not (ca and cert):
        raise BadInput("is needed too for Dask's TLS", field="cluster_cert" if ca else "cluster_ca")
    for file in (ca, cert, key):
        if file and not file.is_file():
            raise NotFound(f"there is no file {file}")
    try:
        ssl.create_default_context(cafile=ca).load_cert_chain(cert, key, password="")
    except ssl.SSLError as error:
        problem = f"the cluster's TLS files cannot be used ({error.reason or 'unreadable'})"
        raise BadInput(problem, _GIVE_FILES) from None


def _import_distributed() -> Any:
    try:
        import distributed
    except ImportError:
        remedy = "in gwhist's folder, run `pip install '.[cluster]'`"
        raise ArenaError("needs the extra `cluster`", remedy, "cluster") from None
    # The arena logs the failures that matter.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", module="distributed")
    return distributed


def _cause(error: BaseException) -> str:
    if isinstance(error, TimeoutError | TypeError):
        return "what listens there is not a scheduler"
    while error.__cause__:
        error = error.__cause__
    return one_line(str(error).rpartition(">: ")[2] or type(error).__name__, 150)
