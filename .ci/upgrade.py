"""The two halves of .ci/upgrade: fill a stack of an older commit, and compare it after its update.

    upgrade.py fill|compare STACK FOLDER
"""

import json
import os
import sys
import time
import uuid
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import boto3
import urllib3

half, stack, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
endpoint = os.environ["AWS_ENDPOINT_URL"]
outputs = {o["OutputKey"]: o["OutputValue"] for o in boto3.client("cloudformation").describe_stacks(StackName=stack)["Stacks"][0]["Outputs"]}
key = json.loads((folder / "company.json").read_text())["api_key"]
functions, sqs, ses = boto3.client("lambda"), boto3.client("sqs"), boto3.client("sesv2")
http = urllib3.PoolManager(timeout=60, retries=False)
PHOTO = Path("internal/formats/photo/testdata/progressive.jpg").read_bytes()
SENDER = "jiwon@example.com"


def call(route: str, body: object = None) -> Any:
    method, path = route.split()
    headers = {"Authorization": "Bearer " + key, "Idempotency-Key": uuid.uuid4().hex}
    reply = http.request(method, f"{endpoint}/_aws/execute-api/{outputs['ApiId']}/live{path}", json=body, headers=headers)
    assert reply.status < 300, (route, reply.status, reply.data)
    return reply.json() if reply.data else None


def until(what: str, holds: Callable[[], object], seconds: int = 180) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "still waiting for " + what
        time.sleep(2)


def upload(posting: str, kind: str, name: str, data: bytes) -> str:
    ticket = call("POST /v1/uploads", {"posting_id": posting, "kind": kind, "filename": name, "size": len(data)})
    assert http.request("POST", ticket["url"], fields=ticket["fields"] | {"file": (name, data)}).status < 300
    return ticket["id"]


def resume(who: str) -> bytes:
    return f"쿠버네티스 운영, by {who}".encode()


def apply(posting: str, who: str) -> str:
    files = {"resume": upload(posting, "resume", "이력서.txt", resume(who)), "photo": upload(posting, "photo", "me.jpg", PHOTO)}
    details = {"name": "홍길동 " + who, "email": who + "@example.com", "answers": {"why": "Because of " + who}, "consent": True}
    return call("POST /v1/applications", {"posting_id": posting} | details | files)["id"]


def mails() -> Counter[str]:
    sent = http.request("GET", endpoint + "/_ministack/ses/messages").json()["messages"]
    return Counter(to for account in sent.values() for mail in account for to in mail["To"])


def switch(source: str, on: bool) -> None:
    for mapping in functions.list_event_source_mappings()["EventSourceMappings"]:
        if f":{source}:" in mapping["EventSourceArn"] and (on or mapping["State"] == "Enabled") and "Combined" not in mapping["FunctionArn"]:
            functions.update_event_source_mapping(UUID=mapping["UUID"], Enabled=on)


def queued() -> int:
    name = "ApproximateNumberOfMessages"
    return sum(int(sqs.get_queue_attributes(QueueUrl=url, AttributeNames=[name])["Attributes"][name]) for url in sqs.list_queues()["QueueUrls"])


def ready(applicant: str) -> bool:
    found = call("GET /v1/applicants/" + applicant)
    return found["photo"]["status"] == found["resume"]["status"] == "ready"


def holds(now: Any, before: Any) -> bool:
    """Whether every field is still there, with its value. A link is signed anew each time."""
    if isinstance(before, dict):
        return all(name in now and (name.endswith("url") or holds(now[name], value)) for name, value in before.items())
    if isinstance(before, list):
        return len(now) == len(before) and all(map(holds, now, before))
    return now == before


def fill() -> None:
    questions = [{"id": "why", "label": "지원 동기", "type": "long_text"}]
    settled, busy = (call("POST /v1/postings", {"title": title, "questions": questions})["id"] for title in ("끝난 공고", "진행 중인 공고"))
    done = {who: apply(settled, who) for who in ("done1", "done2", "done3")}
    until("the first files and receipts", lambda: all(map(ready, done.values())) and len(mails()) == 3)
    call(f"POST /v1/applicants/{done['done1']}/notes", {"text": "과제가 좋습니다"})
    call("PATCH /v1/applicants/" + done["done2"], {"stage": "interview"})

    ses.delete_email_identity(EmailIdentity=SENDER)
    waiting = {"dead": apply(busy, "dead")}
    until("a dead letter", lambda: call("GET /v1/dead-letters")["items"])
    ses.create_email_identity(EmailIdentity=SENDER)
    erased = apply(busy, "erased")
    until("the files of the next two", lambda: ready(erased) and ready(waiting["dead"]))

    switch("sqs", False)
    time.sleep(5)
    waiting |= {who: apply(busy, who) for who in ("queued1", "queued2")}
    call("DELETE /v1/applicants/" + erased)
    sheet = upload(busy, "import", "a.csv", "이름,이메일\n김가온,gaon@example.com\n이나래,narae@example.com\n".encode())
    call("POST /v1/imports", {"posting_id": busy, "upload": sheet})
    until("messages in the queues", lambda: queued() >= 10)
    switch("dynamodb", False)
    time.sleep(5)
    waiting |= {who: apply(busy, who) for who in ("streamed1", "streamed2")}

    routes = ["GET /v1/company", "GET /v1/postings/" + settled, "GET /v1/applicants?posting_id=" + settled] + ["GET /v1/applicants/" + a for a in done.values()]
    assert not any(mails()[who + "@example.com"] for who in waiting), "a receipt left before the update"
    (folder / "before.json").write_text(json.dumps({"answers": {route: call(route) for route in routes}, "done": done, "waiting": waiting, "busy": busy, "erased": erased}))
    print(f"Before the update: {queued()} messages in queues, 2 applications only in the stream, and a dead letter.")


def compare() -> None:
    before = json.loads((folder / "before.json").read_text())
    people = before["done"] | before["waiting"]

    def unchanged() -> None:
        for route, answer in before["answers"].items():
            now = call(route)
            if "effects" in now:  # the update adds one, which reads the old résumé
                now["effects"] = [effect for effect in now["effects"] if effect["event"] != "resume.unread"]
            assert holds(now, answer), (route, answer, now)

    unchanged()
    switch("dynamodb", True)
    switch("sqs", True)
    call("POST /v1/dead-letters/replay", {})
    people["new"] = apply(before["busy"], "new")
    until("every file and receipt", lambda: all(map(ready, people.values())) and all(mails()[who + "@example.com"] for who in people), 600)
    until("the import and the counts", lambda: call("GET /v1/postings/" + before["busy"])["applicant_count"] == 8)
    until("the old résumés to be read", lambda: call("GET /v1/applicants?text=쿠버네티스")["total"] == len(people))
    unchanged()
    for who, applicant in people.items():
        assert mails()[who + "@example.com"] == 1, (who, mails())
        assert http.request("GET", call("GET /v1/applicants/" + applicant)["resume"]["url"]).data == resume(who), who
        assert [found["id"] for found in call(f"GET /v1/applicants?q={who}@example.com")["items"]] == [applicant], who
    assert not call("GET /v1/dead-letters")["items"]
    assert not [o for o in boto3.client("s3").list_objects_v2(Bucket=outputs["Bucket"])["Contents"] if before["erased"] in o["Key"]]
    print(f"After it: {len(people)} applicants with their files and one receipt each, 2 imported, 1 erased, and no dead letter.")


{"fill": fill, "compare": compare}[half]()
