"""A real referee on a real port, and bots that speak the protocol by hand."""

import asyncio
from contextlib import asynccontextmanager

import grpc

from gwhist.v1.referee_pb2 import Answer, Hello, PlayRequest, PlayResponse, Ready
from gwhist_server.model.format import Format
from gwhist_server.referee.link import Link
from gwhist_server.referee.match import play_match
from gwhist_server.referee.player import Entry
from gwhist_server.referee.service import SERVER_OPTIONS, add_referee

KEY = bytes(range(32))


def answer(batch, cards=None, batch_id=None):
    cards = bytes(turn.legal[0] for turn in batch.turns) if cards is None else cards
    return PlayRequest(
        answer=Answer(batch_id=batch.id if batch_id is None else batch_id, cards=cards)
    )


class WireBot:
    """Plays its first legal card. `reply` may return other requests, or raw bytes."""

    def __init__(self, reply=None):
        self.reply = reply or (lambda batch: [answer(batch)])
        self.received = []

    @property
    def messages(self):
        return [PlayResponse.FromString(data) for data in self.received]

    @property
    def batches(self):
        return [message.batch for message in self.messages if message.HasField("batch")]

    async def play(self, address, token, hello=None):
        async with grpc.aio.insecure_channel(address) as channel:
            method = channel.stream_stream("/gwhist.v1.RefereeService/Play")
            call = method(metadata=[("authorization", f"Bearer {token}")])
            await call.write(PlayRequest(hello=hello or Hello()).SerializeToString())
            while (data := await call.read()) is not grpc.aio.EOF:
                self.received.append(data)
                message, requests = PlayResponse.FromString(data), []
                if message.HasField("match_start"):
                    requests = [PlayRequest(ready=Ready(key_hash=message.match_start.key_hash))]
                elif message.HasField("batch"):
                    requests = self.reply(message.batch)
                elif message.HasField("match_end"):
                    return
                for request in requests:
                    if request is None:
                        return
                    await call.write(
                        request if isinstance(request, bytes) else request.SerializeToString()
                    )


@asynccontextmanager
async def referee():
    """Yields the address and the links. The tokens are "0" and "1"."""
    links = [Link("first"), Link("second")]

    async def admit(token, hello):
        return links[int(token)]

    server = grpc.aio.server(options=SERVER_OPTIONS)
    add_referee(server, admit)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    try:
        yield f"127.0.0.1:{port}", links
    finally:
        await server.stop(None)


def match_between(first, second, key=KEY, **format):
    async def play():
        async with referee() as (address, links):
            bots = [bot.play(address, str(side)) for side, bot in enumerate((first, second))]
            playing = asyncio.gather(*bots, return_exceptions=True)
            entries = Entry("first", links[0]), Entry("second", links[1])
            record = await play_match(entries, Format(**format), key)
            await playing
            return record

    return asyncio.run(play())
