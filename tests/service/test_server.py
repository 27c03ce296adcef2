import json
import socket
import ssl
import subprocess
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest

from interview_qa import guidance_router
from interview_qa.errors import InputError
from interview_qa.service.app import create_app
from interview_qa.service.server import TOKEN_SETTING, listen
from tests.service.clients import AGE, eventually, program, running

PROXY = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {
        listen 127.0.0.1:OUTER ssl;
        ssl_certificate certificate.pem; ssl_certificate_key key.pem;
        client_max_body_size 20m;
        location /questions/ { proxy_pass http://127.0.0.1:INNER/; }
    }
}
"""


def test_an_address_that_others_can_reach_needs_a_token(monkeypatch):
    monkeypatch.delenv(TOKEN_SETTING, raising=False)
    with pytest.raises(InputError, match=TOKEN_SETTING):
        listen("0.0.0.0", 0)


@pytest.fixture
def proxied(built_in):
    """The service's address behind nginx, with TLS and under a path."""
    nginx, openssl = program("nginx", "/usr/sbin/nginx"), program("openssl")
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem -subj /CN=t"
    subprocess.run(
        [openssl, *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"],
        check=True,
        capture_output=True,
    )
    with listen("127.0.0.1", 0) as probe:
        outer = probe.getsockname()[1]

    def is_up():
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", outer)):
            return True

    with running(create_app(guidance_router(built_in), token="open-sesame")) as inner:
        Path("nginx.conf").write_text(
            PROXY.replace("OUTER", f"{outer}").replace("INNER", f"{inner}")
        )
        with subprocess.Popen(
            [nginx, "-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr"]
        ) as proxy:
            try:
                eventually(is_up, 20)
                yield f"https://127.0.0.1:{outer}/questions/"
            finally:
                proxy.terminate()


def test_a_client_reaches_the_service_through_a_tls_proxy(proxied):
    secure = urllib.request.HTTPSHandler(
        context=ssl.create_default_context(cafile="certificate.pem")
    )
    opener = urllib.request.build_opener(secure, urllib.request.ProxyHandler({}))
    request = urllib.request.Request(
        f"{proxied}classify", json.dumps({"questions": [AGE]}).encode()
    )
    with pytest.raises(urllib.error.HTTPError, match="401") as refusal:
        opener.open(request)
    refusal.value.close()
    request.add_header("Authorization", "Bearer open-sesame")
    with opener.open(request) as response:
        assert json.load(response)["predictions"][0]["predicted_category"] == "sensitive"


def test_the_page_works_through_a_tls_proxy(proxied, browser):
    with browser.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        page.goto(proxied)
        page.fill("#token", "open-sesame")
        page.keyboard.press("Enter")
        page.fill("#question", AGE)
        assert page.locator("#category .badge").inner_text() == "sensitive"
