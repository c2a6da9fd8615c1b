"""Loaded by the server under test: an attempt to reach anything but loopback is logged and stopped."""

import sys


def refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", "localhost", "::1"):
        print(f"The server tried to reach {host}", file=sys.stderr)
        raise OSError("The tests allow loopback only.")


sys.addaudithook(refuse_other_hosts)
