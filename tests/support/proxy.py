"""A TCP proxy on loopback that can add delay, and cut connections."""

import queue
import socket
import threading
import time
from contextlib import suppress


class Proxy:
    def __init__(self, port, round_trip_s=0.0):
        self.refusing = False
        self._port, self._delay_s, self._sockets = port, round_trip_s / 2, []
        self._lock = threading.Lock()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        _spawn(self._accept)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._sockets.append(self._listener)
        self.cut()

    def cut(self):
        """Returns whether there was anything to cut."""
        with self._lock:
            sockets, self._sockets = self._sockets, []
        for one in sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()
        return bool(sockets)

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                if self.refusing:
                    near.close()
                    continue
                try:
                    far = socket.create_connection(("127.0.0.1", self._port))
                except OSError:
                    near.close()
                    continue
                for source, sink in ((near, far), (far, near)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    in_flight = queue.SimpleQueue()
                    _spawn(self._read, source, in_flight)
                    _spawn(self._write, in_flight, sink)
                # Last, because setting up a socket that has been cut would end this loop.
                with self._lock:
                    self._sockets += [near, far]

    def _read(self, source, in_flight):
        with suppress(OSError):
            while data := source.recv(65536):
                in_flight.put((time.monotonic() + self._delay_s, data))
        in_flight.put(None)

    def _write(self, in_flight, sink):
        with suppress(OSError):
            for due, data in iter(in_flight.get, None):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


def _spawn(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()
