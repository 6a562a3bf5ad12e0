"""Opens the arena's public port."""

import grpc

from gwhist._internal.channel import is_local
from gwhist_server.arena.settings import DEFAULT_WEB, Settings
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.text import quoted


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.strip().rpartition(":")
    if not host or not (port.isascii() and port.isdigit() and len(port) < 6 and int(port) < 2**16):
        raise BadInput(
            f"an address to listen on is HOST:PORT, like 0.0.0.0:7420, not {quoted(address)}"
        )
    return host, int(port)


def web_address(settings: Settings) -> str | None:
    address = (settings.web or DEFAULT_WEB).strip()
    return None if address.lower() == "off" else address


def credentials_for(settings: Settings) -> grpc.ServerCredentials | None:
    """None for plain text. Raises if the settings are not a safe and complete way to listen."""
    addresses = [settings.listen, *filter(None, [web_address(settings)])]
    for address in addresses:
        split_address(address)
    certificate, key = settings.tls_cert, settings.tls_key
    if certificate is None and key is None:
        exposed = [address for address in addresses if not is_local(address.strip())]
        if not exposed or settings.insecure:
            return None
        raise BadInput(
            f"on {exposed[0]} tokens and cards would cross the network in plain text",
            "give {tls_cert} and {tls_key}, or accept that with {insecure}",
        )
    if certificate is None or key is None:
        raise BadInput("TLS needs a certificate and its key", "give both {tls_cert} and {tls_key}")
    # Late, as it takes 7 MB that an arena without TLS has no use for.
    from cryptography import x509
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePublicKey
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    pair = key.read_bytes(), certificate.read_bytes()
    try:  # gRPC would only say that it cannot bind the port.
        public = x509.load_pem_x509_certificates(pair[1])[0].public_key()
        if load_pem_private_key(pair[0], None).public_key() != public:
            raise ValueError
    except (ValueError, TypeError, UnsupportedAlgorithm):
        problem = f"{certificate} and {key} are not a PEM certificate and its unencrypted key"
        raise BadInput(problem) from None
    curve = public.curve.name if isinstance(public, EllipticCurvePublicKey) else ""
    if not isinstance(public, RSAPublicKey) and curve not in ("secp256r1", "secp384r1"):
        problem = f"gRPC cannot use the kind of key in {certificate}, so no bot could connect"
        raise BadInput(problem, "make one with RSA, P-256 or P-384")
    return grpc.ssl_server_credentials([pair])


def listen(
    server: grpc.aio.Server, address: str, credentials: grpc.ServerCredentials | None
) -> str:
    """Returns the address, with the port that was chosen if it was 0."""
    host, port = split_address(address)
    try:
        if credentials:
            return f"{host}:{server.add_secure_port(f'{host}:{port}', credentials)}"
        return f"{host}:{server.add_insecure_port(f'{host}:{port}')}"
    except RuntimeError:
        problem = f"cannot listen on {address}, which is in use or not this machine's"
        raise ArenaError(problem, "choose another with {listen}") from None
