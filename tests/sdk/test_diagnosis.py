"""The remedies come from gRPC's own words, so these fail if a release changes them."""

import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import grpc
import pytest
import trustme

from gwhist._internal.channel import Access
from gwhist._internal.diagnosis import explain, misconfiguration


def serve_a_site(listener, context=None):
    while listener.fileno() >= 0:
        with suppress(OSError):
            plain = listener.accept()[0]
            with context.wrap_socket(plain, server_side=True) if context else plain as peer:
                peer.recv(4096)
                peer.sendall(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n")
                while peer.recv(4096):
                    pass


@pytest.fixture(scope="module")
def ports(tmp_path_factory):
    authority, ca = trustme.CA(), tmp_path_factory.mktemp("tls") / "ca.pem"
    authority.cert_pem.write_to_path(ca)
    issued, context = authority.issue_cert("localhost"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    issued.configure_cert(context)
    pair = issued.private_key_pem.bytes(), issued.cert_chain_pems[0].bytes()
    arena, anywhere = grpc.server(ThreadPoolExecutor(1)), ("127.0.0.1", 0)
    found = {
        "ca": str(ca),
        "plain": arena.add_insecure_port("127.0.0.1:0"),
        "tls": arena.add_secure_port("127.0.0.1:0", grpc.ssl_server_credentials([pair])),
    }
    arena.start()
    with socket.create_server(anywhere) as site, socket.create_server(anywhere) as tls_site:
        for arguments in ((site,), (tls_site, context)):
            threading.Thread(target=serve_a_site, args=arguments, daemon=True).start()
        with socket.socket() as closed:
            closed.bind(anywhere)
            sockets = {"site": site, "tls_site": tls_site, "closed": closed}
            yield found | {name: bound.getsockname()[1] for name, bound in sockets.items()}
    arena.stop(None)


@pytest.mark.parametrize(
    ("address", "ca", "words", "is_final"),
    [
        ("https://localhost:{plain}", "", "does not use TLS", True),
        ("https://localhost:{tls}", "", "cannot be trusted", True),
        ("https://127.0.0.1:{tls}", "{ca}", "cannot be trusted", True),
        ("127.0.0.1:{site}", "", "that port is a web site's", True),
        ("localhost:{tls_site}", "{ca}", "that port is a web site's", True),
        ("127.0.0.1:{tls}", "", "if it uses TLS", False),
        ("https://127.0.0.1:{closed}", "", "cannot be reached", False),
    ],
)
def test_a_failure_to_connect_has_its_remedy(ports, address, ca, words, is_final):
    access = Access(address.format_map(ports), ca=ca.format_map(ports))
    with access.open_channel() as channel, pytest.raises(grpc.RpcError) as raised:
        channel.unary_unary("/any/call")(b"", timeout=20)
    assert words in explain(raised.value, access)
    assert bool(misconfiguration(raised.value)) == is_final
