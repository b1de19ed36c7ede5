"""The server's end of one WebSocket. For each message it costs far less than an HTTP request."""

import base64
import hashlib
import re
import socket

import numpy as np

HANDSHAKE_GUID = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
FINAL, TEXT, CLOSE = 0x80, 0x1, 0x8
LENGTH_BYTES = {126: 2, 127: 8}


class WebSocket:
    def __init__(self, line: socket.socket) -> None:
        self._line = line
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        request = b""
        while not request.endswith(b"\r\n\r\n"):
            request += self._read(1)
        [key] = re.findall(rb"Sec-WebSocket-Key: (\S+)", request)
        proof = base64.b64encode(hashlib.sha1(key + HANDSHAKE_GUID).digest())
        line.sendall(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: %s\r\n\r\n" % proof
        )

    def send(self, text: str) -> None:
        body = text.encode()
        size = len(body)
        if size < 126:
            length = bytes([size])
        else:
            code = 126 if size < 1 << 16 else 127
            length = bytes([code]) + size.to_bytes(LENGTH_BYTES[code])
        self._line.sendall(bytes([FINAL | TEXT]) + length + body)

    def receive(self) -> bytes:
        parts = []
        flags = 0
        while not flags & FINAL:
            flags, size = self._read(2)
            if flags & CLOSE:
                raise ConnectionError("The page closed its WebSocket.")
            size &= 0x7F
            if size in LENGTH_BYTES:
                size = int.from_bytes(self._read(LENGTH_BYTES[size]))
            # The first word is the mask of the others.
            words = np.frombuffer(self._read(4 + size, spare=-size % 4), np.uint32)
            words[1:] ^= words[0]
            parts.append(words.view(np.uint8)[4 : 4 + size].data)
        return b"".join(parts)

    def _read(self, size: int, spare: int = 0) -> bytearray:
        data = bytearray(size + spare)
        rest = memoryview(data)[:size]
        while rest:
            if not (count := self._line.recv_into(rest)):
                raise ConnectionError("The browser hung up.")
            rest = rest[count:]
        return data
