import logging
import socket

from clearpost.server.errors import explain

POST = "zq7marked"


def test_no_route_logs_or_stores_a_post_or_a_token(server, route_table):
    token, wrong = server.new_token("marked", "admin"), "cp_zq7wrongtoken"
    text = f"You {POST} 1d10t"
    body = {
        "texts": [text],
        "comment": {"text": text},
        "requestedAttributes": {"TOXICITY": {}},
        "code": wrong,
    }
    for method, path in (route.replace("/1", "/999999").split() for route in route_table):
        for key in (token, wrong):
            address = f"{path}?key={key}&format={POST}&replace={POST}"
            server.request(method, address, body, token=key)
            server.request(method, address, data=f'{{"texts": ["{text}', token=key)
            server.request(method, f"{path}/{POST}", body, token=key)

    head = f"POST /v1alpha1/comments:analyze?key={token} HTTP/1.1\r\nHost: x\r\n"
    for broken in (
        f"GET /?key={token} {POST} HTTP/9\r\n\r\n",
        f"GET /?key={token}{'x' * 9000} HTTP/1.1\r\n\r\n",
        f"{head}Authorization Bearer {token}\r\n\r\n",
        f"{head}Content-Length: {POST}\r\n\r\n",
        f"{head}Transfer-Encoding: chunked\r\n\r\n{POST}\r\n",
    ):
        with socket.create_connection(("127.0.0.1", server.port), timeout=20) as client:
            client.sendall(broken.encode())
            assert client.recv(12) == b"HTTP/1.1 400"

    stored = b"".join(file.read_bytes() for file in server.home.iterdir()).decode("latin-1")
    for place in (server.log, server.get("/metrics").text, stored):
        assert not [secret for secret in (POST, token, wrong, server.token) if secret in place]
    assert "Traceback" not in server.log


def test_an_unexpected_error_is_logged_without_its_message(caplog):
    try:
        {}[POST]
    except KeyError as error:
        with caplog.at_level(logging.ERROR):
            refusal = explain(error)
    assert (refusal.status, "KeyError" in caplog.text, __file__ in caplog.text) == (500, True, True)
    assert POST not in caplog.text + refusal.message
