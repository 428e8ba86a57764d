"""The connections between the workers that share a chain.

They are plain sockets, open for the whole run: a round lasts milliseconds, which is less than a
message takes through Dask's event loops.
"""

import hmac
import select
import socket
import struct
from collections.abc import Sequence
from contextlib import suppress

Address = tuple[str, int]

_NUMBER = struct.Struct("<Q")
_CONNECT_SECONDS = 60
_GREETING_SECONDS = 5


class PeerLostError(ConnectionError):
    """A worker has died, or has given up the chain."""


class Links:
    """As `_core.Peers`, once `connect` has returned."""

    def __init__(self, host: str, rank: int, size: int) -> None:
        self.rank, self.size, self.bytes_sent = rank, size, 0
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._listener = socket.create_server((host, 0), family=family, backlog=size)
        self.address: Address = host, self._listener.getsockname()[1]
        self._sockets: dict[int, socket.socket] = {}

    def connect(self, addresses: Sequence[Address], secret: bytes) -> None:
        """Call the lower ranks, and answer the higher ones."""
        try:
            for peer, address in enumerate(addresses[: self.rank]):
                self._sockets[peer] = socket.create_connection(address, _CONNECT_SECONDS)
                self._sockets[peer].sendall(secret + _NUMBER.pack(self.rank))
            self._listener.settimeout(_CONNECT_SECONDS)
            while len(self._sockets) < self.size - 1:
                self._answer(secret)
        except OSError as error:
            raise PeerLostError(f"the workers could not connect to each other: {error}") from error
        self._listener.close()
        for link in self._sockets.values():
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            link.setblocking(False)

    def _answer(self, secret: bytes) -> None:
        link, _ = self._listener.accept()
        link.settimeout(_GREETING_SECONDS)
        with suppress(OSError, struct.error):
            greeting = link.recv(len(secret) + _NUMBER.size, socket.MSG_WAITALL)
            if hmac.compare_digest(greeting[: len(secret)], secret):
                self._sockets[_NUMBER.unpack(greeting[len(secret) :])[0]] = link
                return
        link.close()

    def exchange(self, messages: list[bytes], /) -> list[bytes]:
        """Sends and receives at once, since two peers that only sent would fill their buffers."""
        transfers = {peer: _Transfer(link, messages[peer]) for peer, link in self._sockets.items()}
        waiting = list(transfers.values())
        try:
            while waiting := [transfer for transfer in waiting if transfer.advance()]:
                poller = select.poll()
                for transfer in waiting:
                    poller.register(transfer.link, transfer.events)
                poller.poll()
        except (OSError, ValueError) as error:  # ValueError: `close` came from another thread
            raise PeerLostError(f"the connection to a worker broke: {error}") from error
        for peer, transfer in transfers.items():
            self.bytes_sent += _NUMBER.size + len(messages[peer])
            messages[peer] = bytes(transfer.received)
        return messages

    def close(self) -> None:
        """Fails every exchange, here and on the peers. Any thread may call it."""
        for link in (self._listener, *self._sockets.values()):
            with suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)
            link.close()


class _Transfer:
    """One message each way, each after its length."""

    def __init__(self, link: socket.socket, message: bytes) -> None:
        self.link = link
        self.received = bytearray(_NUMBER.size)
        self._unsent = memoryview(_NUMBER.pack(len(message)) + message)
        self._unfilled = memoryview(self.received)
        self._knows_length = False

    @property
    def events(self) -> int:
        return (select.POLLOUT if self._unsent else 0) | (select.POLLIN if self._unfilled else 0)

    def advance(self) -> int:
        """Do what needs no waiting, and return the events to wait for."""
        with suppress(BlockingIOError):
            while self._unsent:
                self._unsent = self._unsent[self.link.send(self._unsent) :]
        with suppress(BlockingIOError):
            while self._unfilled:
                if not (size := self.link.recv_into(self._unfilled)):
                    raise ConnectionResetError("it was closed")
                self._unfilled = self._unfilled[size:]
                if not self._unfilled and not self._knows_length:
                    self.received = bytearray(_NUMBER.unpack(self.received)[0])
                    self._unfilled, self._knows_length = memoryview(self.received), True
        return self.events
