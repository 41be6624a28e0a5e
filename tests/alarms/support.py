"""Real receivers on loopback, and short ways to drive a service's alarms."""

import base64
import email
import email.policy
import json
import threading
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

from aiosmtpd.controller import Controller
from standardwebhooks import Webhook

from faultgas.db.alarm_tables import leases
from faultgas.db.engine import Database
from faultgas.settings import Settings
from tests.support import free_port, wait_for

SECRET = "whsec_" + base64.b64encode(b"made up for the tests alone 0123").decode()


def ago(days=0, hours=0):
    return (datetime.now(UTC) - timedelta(days=days, hours=hours)).isoformat()


def post(client, asset, gases, at, source="lab", **more):
    sample = {**gases, "sampled_at": at, "source": source, **more}
    answer = client.post(f"/v1/assets/{quote(asset)}/samples", json=sample)
    assert answer.status_code == 201, answer.text
    return answer.json()


def alarms(client, **wanted):
    answer = client.get("/v1/alarms", params=wanted)
    assert answer.status_code == 200, answer.text
    return answer.json()["items"]


def acknowledge(client, alarm, **body):
    answer = client.post(f"/v1/alarms/{alarm['id']}/acknowledge", json=body)
    assert answer.status_code == 200, answer.text
    return answer.json()


def delivered(client):
    """Waits until no message is left in the outbox."""
    wait_for(lambda: not any(d["pending"] for d in client.get("/v1/destinations").json()["items"]))


def lapse_leases(**settings):
    """Spares a test the wait for those of a service that it has killed."""
    with closing(Database(Settings(**settings))) as database, database.writing() as connection:
        connection.execute(leases.update().values(expires_at=0))


class Receiver:
    """Takes webhooks. `answer(payload)` gives the status, and may take its time."""

    def __init__(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/hook/s3cret-token"
        self.settings = {"webhook_urls": self.url, "webhook_secret": SECRET}
        self.answer = lambda payload: 204
        self.attempts, self.taken = [], []

    def heard(self, kind=None, asset=None):
        """The transitions that it took, in order."""
        return [
            payload["type"].removeprefix("alarm.")
            for payload in self.taken
            if kind in (None, payload["data"]["kind"]) and asset in (None, payload["data"]["asset"])
        ]

    @contextmanager
    def listening(self, signed=True):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                verify = Webhook(SECRET).verify
                payload = verify(body, dict(self.headers)) if signed else json.loads(body)
                receiver.attempts.append(self.headers["webhook-id"])
                status = receiver.answer(payload)
                if status < 300:
                    receiver.taken.append(payload)
                self.send_response(status)
                self.end_headers()

            def log_message(self, *arguments):
                pass

        with ThreadingHTTPServer(("127.0.0.1", self.port), Handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()


class MailServer:
    def __init__(self):
        self.port = free_port()
        people = "from=faultgas@example.com&to=control@example.com"
        self.settings = {"notify_urls": f"mailto://127.0.0.1:{self.port}?{people}"}
        self.mails = []

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def text(self, index=-1):
        return self.mails[index].get_body(("plain",)).get_content()

    @contextmanager
    def listening(self):
        server = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30)
        server.start()
        try:
            yield self
        finally:
            server.stop()
