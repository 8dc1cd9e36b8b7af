"""Joining through a proxy that adds encryption."""

import asyncio
import shutil
import ssl
import subprocess
import threading
from contextlib import suppress

import pytest

from support.network import table_for, walkers
from wireplay.network.client import Client, JoinError, parse_address
from wireplay.project.project import Project


async def pipe(reader, writer):
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
    writer.close()


@pytest.mark.skipif(not shutil.which("openssl"), reason="making a certificate needs openssl")
def test_wss_works_and_checks_the_certificate(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
    files = ["subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *files], check=True, capture_output=True, timeout=60)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    loop, finished = asyncio.new_event_loop(), threading.Event()

    async def forward(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", table.server.port)
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))
        finished.set()

    proxy = loop.run_until_complete(asyncio.start_server(forward, "127.0.0.1", 0, ssl=context))
    address = parse_address(f"wss://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
    threading.Thread(target=loop.run_forever, daemon=True).start()
    with table_for(tmp_path / "game") as table:
        table.clients.append(client := Client(Project(table.folder), headless=True))
        with pytest.raises(JoinError, match="CERTIFICATE_VERIFY_FAILED"):
            client.connect(address)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        client.connect(address)
        assert list(table.until(lambda: walkers(client.scene))) == [1]
    assert finished.wait(60)
    loop.call_soon_threadsafe(proxy.close)
    loop.call_soon_threadsafe(loop.stop)
