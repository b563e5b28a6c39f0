"""A proxy on loopback to a test's own server, whose connections can be cut."""

import select
import socket
import socketserver
import threading
from contextlib import suppress


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True
    is_down = False

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), Relay)
        self.target = ("127.0.0.1", port)
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(self.server.target) as far:
            other = {far: self.request, self.request: far}
            while not self.server.is_down:
                for end in select.select(list(other), [], [], 0.02)[0]:
                    if not (data := end.recv(1 << 16)):
                        return
                    other[end].sendall(data)
