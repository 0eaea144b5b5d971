"""Certificates and proxies. The names that end in .test are only ever told to a proxy on loopback."""

import select
import socket
import ssl
import sys
import threading
from contextlib import closing, contextmanager, suppress

import pytest
import trustme

from postghost.domain.faults import Fault, FaultKind
from postghost.domain.settings import Settings
from postghost.sandbox.wire import Response, Wire
from postghost.transport.http import Http, Web
from tests.support.platforms import wine_lacks

checks_issuers = wine_lacks("the refusal of a certificate whose issuer it does not know")


@pytest.fixture
def http():
    with closing(Web()) as web:
        yield Http(web, Settings(), lambda: 0, "Peer", 1)


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """Put where OpenSSL looks for the system's roots."""
    made = trustme.CA()
    made.cert_pem.write_to_path(tmp_path / "roots.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "roots.pem"))
    return made


@contextmanager
def serving(talk):
    """Yields the port at which `talk` takes one connection."""

    def accept():
        with suppress(OSError), server.accept()[0] as client:
            talk(client)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=accept, daemon=True).start()
        yield server.getsockname()[1]


def secure_site(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)

    def talk(client):
        with context.wrap_socket(client, server_side=True) as secured:
            secured.recv(4096)
            secured.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nrye")

    return serving(talk)


def socks_proxy(port, asked):
    """Leads to `port`, whatever it is asked for."""

    def talk(client):
        client.recv(3)
        client.sendall(b"\5\0")
        asked.append(client.recv(300)[5:-2].decode())
        client.sendall(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(("127.0.0.1", port)) as site:
            other = {client: site, site: client}
            while data := (ready := select.select(other, [], [])[0][0]).recv(4096):
                other[ready].sendall(data)

    return serving(talk)


def failure(http, url):
    with pytest.raises(Fault) as raised:
        http.once("POST", url)
    assert (raised.value.kind, raised.value.unclear) == (FaultKind.OFFLINE, False)
    return raised.value.reason


@checks_issuers
def test_a_root_that_the_system_has_is_trusted(http, authority):
    with secure_site(authority.issue_cert("localhost")) as port:
        assert http.get(f"https://localhost:{port}/").content == b"rye"


@pytest.mark.parametrize("cause", [pytest.param("issuer", marks=checks_issuers), "mismatch"])
def test_a_bad_certificate_is_named_and_not_called_offline(http, authority, cause):
    bad = {"issuer": trustme.CA().issue_cert("localhost"), "mismatch": authority.issue_cert("other.test")}
    with secure_site(bad[cause]) as port:
        reason = failure(http, f"https://localhost:{port}/")
    assert reason.startswith("The certificate of Peer")
    assert cause in reason or sys.platform != "linux"  # Each system has its own words.


def test_a_handshake_that_hangs_holds_up_no_other(http, authority):
    greeted, done, order = threading.Event(), threading.Event(), []

    def hang(client):
        client.recv(1)
        greeted.set()
        done.wait()

    def call(port):
        with suppress(Fault):
            http.once("GET", f"https://127.0.0.1:{port}/")
        order.append(port)

    with serving(hang) as slow, secure_site(authority.issue_cert("127.0.0.1")) as quick:
        waiting = threading.Thread(target=call, args=(slow,))
        waiting.start()
        greeted.wait()
        call(quick)
        done.set()
        waiting.join()
    assert order == [quick, slow]


def test_a_socks_proxy_carries_https(http, authority, monkeypatch):
    asked = []
    with secure_site(authority.issue_cert("bakery.test")) as site, socks_proxy(site, asked) as proxy:
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{proxy}")
        assert (http.get("https://bakery.test/").content, asked) == (b"rye", ["bakery.test"])


@pytest.mark.parametrize("answer", [b"", b"HTTP/1.1 400 Bad Request\r\n\r\n", b"\5\xff"])
def test_a_socks_proxy_that_fails_has_sent_nothing(http, monkeypatch, answer):
    with serving(lambda client: client.recv(3) and client.sendall(answer)) as proxy:
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{proxy}")
        assert "through the proxy" in failure(http, "https://bakery.test/")


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_a_proxy_that_is_down_is_not_blamed_on_the_network(http, monkeypatch, scheme):
    with closing(Wire(lambda request: None)) as down:
        monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{down.port}")
        assert "through the proxy" in failure(http, "https://bakery.test/")


@pytest.mark.parametrize("proxy", ["socks4://ann:hunter2@127.0.0.1:1", "http://ann:hunter2@127.0.0.1:port"])
def test_an_unusable_proxy_setting_sends_nothing_and_spares_loopback(http, monkeypatch, proxy):
    monkeypatch.setenv("all_proxy", proxy)
    reason = failure(http, "https://bakery.test/")
    assert "proxy setting" in reason
    assert "hunter2" not in reason
    with closing(Wire(lambda request: Response())) as local:
        local.start()
        assert http.get(f"http://127.0.0.1:{local.port}/").ok
