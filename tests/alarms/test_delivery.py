"""Messages on their way to a real HTTP receiver and a real SMTP server."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from faultgas.domain.errors import InvalidInputError
from tests.alarms.support import (
    SECRET,
    MailServer,
    Receiver,
    acknowledge,
    ago,
    alarms,
    delivered,
    lapse_leases,
    post,
)
from tests.support import ARC, BIN, client_for, environment, running_service, wait_for


def health(client):
    return client.get("/v1/destinations").json()["items"]


def test_a_kill_between_storing_and_delivering_loses_no_message(database_url, tmp_path):
    receiver, mail = Receiver(), MailServer()
    settings = {"database_url": database_url, **receiver.settings, **mail.settings}
    with running_service(tmp_path, **settings) as client:
        post(client, "T-17", ARC, ago(0, 1))
        client.process.kill()
    lapse_leases(database_url=database_url)
    with receiver.listening(), mail.listening(), client_for(**settings) as client:
        delivered(client)
        (alarm,) = alarms(client)
    assert [payload["data"] for payload in receiver.taken] == [alarm]
    (sent,) = mail.mails
    assert sent["subject"].startswith("URGENT: T-17, gas alarm")
    assert alarm["reason"] in mail.text()
    assert alarm["advice"] in mail.text()


def test_two_replicas_raise_one_alarm_and_one_takes_over(database_url, receiver, tmp_path):
    with MailServer().listening() as mail:
        settings = {"database_url": database_url, **receiver.settings, **mail.settings}
        with running_service(tmp_path, **settings) as first:
            wait_for(lambda: first.log.read_text().count("takes on the background task") == 3)
            with client_for(**settings) as second, ThreadPoolExecutor(4) as pool:
                posts = [(client, ago(0, n + 1)) for n, client in enumerate([first, second] * 2)]
                list(pool.map(lambda given: post(given[0], "T-1", ARC, given[1]), posts))
                delivered(second)
                assert len(alarms(first)) == len(mail.mails) == 1
                assert receiver.heard() == ["raised"]

                first.process.kill()
                post(second, "T-2", ARC, ago(0, 1))
                delivered(second)
    assert (receiver.heard(asset="T-2"), len(mail.mails)) == (["raised"], 2)


def test_a_refused_message_holds_up_its_own_asset_alone(service, receiver):
    receiver.answer = lambda payload: 500 if payload["data"]["asset"] == "T-1" else 200
    post(service, "T-1", ARC, ago(0, 1))
    acknowledge(service, alarms(service)[0])
    post(service, "T-2", ARC, ago(0, 1))
    wait_for(lambda: receiver.heard() and len(receiver.attempts) >= 3, seconds=10)
    assert len(set(receiver.attempts)) == 2, "a retry keeps its id, and no later message passes it"
    (webhook,) = health(service)
    assert (webhook["pending"], webhook["failing"]) == (2, True)
    assert webhook["error"] == "It answered 500."
    receiver.answer = lambda payload: 200
    delivered(service)
    assert receiver.heard(asset="T-1") == ["raised", "acknowledged"]
    assert not health(service)[0]["failing"]


def test_dead_receivers_slow_no_other_and_give_away_no_secret(tmp_path, receiver, caplog):
    hung, absent, release = Receiver(), Receiver(), threading.Event()
    hung.answer = lambda payload: release.wait(60) and 200
    with_password = absent.url.replace("//", "//user:s3cret@")
    settings = {
        "webhook_urls": f"{hung.url},{with_password},{receiver.url}",
        "webhook_secret": SECRET,
        "notify_urls": with_password.replace("http", "json"),
    }
    with hung.listening(), client_for(data_dir=tmp_path, **settings) as client:
        post(client, "T-1", ARC, ago(0, 1))
        wait_for(lambda: hung.attempts)
        post(client, "T-2", ARC, ago(0, 1))
        wait_for(lambda: len(receiver.taken) == 2)
        wait_for(lambda: [found["failing"] for found in health(client)][1::2] == [True, True])
        assert hung.taken == []
        assert health(client)[1]["error"] == "It cannot be reached: Connection refused."
        metrics = client.get("/metrics").text
        assert 'faultgas_destination_failing{destination="webhook 2"} 1.0' in metrics
        assert 'faultgas_messages_pending{destination="webhook 2"} 2.0' in metrics
        assert "webhook 2" in caplog.text
        assert "s3cret" not in metrics + caplog.text + str(health(client))
        release.set()
    assert b"s3cret" not in (tmp_path / "faultgas.db").read_bytes()


def test_a_corrected_url_gets_the_backlog_and_a_command_needs_no_url(database_url, receiver):
    with client_for(database_url=database_url, **Receiver().settings) as client:
        post(client, "T-1", ARC, ago(0, 1))
        wait_for(lambda: health(client)[0]["failing"])
    with client_for(database_url=database_url) as without_settings:
        acknowledge(without_settings, alarms(without_settings)[0])
    with client_for(database_url=database_url, **receiver.settings):
        wait_for(lambda: receiver.heard() == ["raised", "acknowledged"])


def test_a_flood_is_a_mail_that_names_every_urgent_unit_and_counts_the_overdue(
    database_url, receiver
):
    rows = ["asset,date,h2,ch4,c2h6,c2h4,c2h2"]
    rows += [f"calm-{number},2020-01-01,12,6,4,3,0" for number in range(60)]
    rows += [f"arc-{number},{ago()},420,95,18,140,260" for number in range(45)]
    with MailServer().listening() as mail:
        settings = {"database_url": database_url, **receiver.settings, **mail.settings}
        with client_for(**settings) as client:
            assert client.post("/v1/import", content="\n".join(rows)).json()["stored"] == 105
            wait_for(lambda: len(receiver.taken) == 105)
            delivered(client)
    subjects = [sent["subject"] for sent in mail.mails]
    assert len(subjects) <= 2
    assert subjects[0].startswith("URGENT: alarms in brief: 45 urgent")
    assert subjects[-1].endswith("60 overdue")
    assert all(f"arc-{number}," in mail.text(0) for number in range(45))
    assert {payload["data"]["kind"] for payload in receiver.taken[:40]} == {"gas"}


def test_users_text_stays_text_in_mail_and_chat(tmp_path):
    asset = "=?utf-8?q?x?= <b>@all</b> [a](b) Süd"
    with MailServer().listening() as mail, Receiver().listening(signed=False) as chat:
        urls = f"{mail.settings['notify_urls']}&format=html, mmost://127.0.0.1:{chat.port}/token"
        chat.answer = lambda payload: 200
        with client_for(data_dir=tmp_path, notify_urls=urls, public_url="https://dga/") as client:
            post(client, asset, ARC, ago(0, 1))
            acknowledge(client, alarms(client)[0], note="Seen.\nBcc: x@example.com\n# *Big*")
            delivered(client)
    raised, acknowledged = mail.mails
    assert "?utf-8?q?x?= <b>@all</b> [a](b) Süd" in raised["subject"]
    assert "<b>" not in raised.get_body(("html",)).get_content()
    assert acknowledged["bcc"] is None
    said = "".join(payload["text"] for payload in chat.taken)
    assert "https://dga/#/asset/%3D%3Futf-8" in said
    assert not any(markup in said for markup in ("@all", "<b>", "](", "\n#", "*Big*"))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"webhook_urls": "http://127.0.0.1/s3cret"}, "WEBHOOK_SECRET"),
        ({"webhook_urls": "http://127.0.0.1/", "webhook_secret": "s3cret"}, "WEBHOOK_SECRET"),
        ({"webhook_urls": "127.0.0.1/s3cret", "webhook_secret": SECRET}, "webhook 1"),
        ({"notify_urls": "pigeon://s3cret"}, "URL 1"),
    ],
)
def test_a_wrong_destination_stops_the_start(settings, words):
    with pytest.raises(InvalidInputError, match=words) as error:
        client_for(**settings)
    assert "s3cret" not in str(error.value)


def test_the_command_tries_each_destination(receiver, tmp_path):
    with MailServer().listening() as mail:
        urls = f"{mail.settings['notify_urls']} {MailServer().settings['notify_urls']}"
        done = subprocess.run(
            [BIN / "faultgas", "notify", "test"],
            env=environment(**receiver.settings, notify_urls=urls),
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 1, done.stderr
    assert ["took" in line for line in done.stdout.splitlines()] == [True, True, False]
    assert receiver.heard() == ["test"]
    assert mail.mails[0]["subject"] == "Test message from faultgas"
    assert list(tmp_path.iterdir()) == []
