"""Takes every operation of the API to a success, through Schemathesis, which checks each answer against the document.

Generated requests seldom name a thing that exists, or come in the order that a booking needs. So this walks a round by
hand, and then writes the ids that are left for the fuzzing to use (see hooks.py).

    walk.py DEV_JSON IDS_JSON
"""

import json
import sys
import threading
import time
import uuid
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import requests
import schemathesis
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance, status_code_conformance

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]

dev = json.loads(Path(sys.argv[1]).read_text())
schema = schemathesis.openapi.from_url(dev["url"] + "/v1/openapi.json")
unreached = {operation["operationId"] for item in schema.raw_schema["paths"].values() for operation in item.values()}
total = len(unreached)


def call(operation: str, body: object = None, *, token: str = dev["api_key"], member: str = "", query: dict[str, str] | None = None, path: dict[str, str] | None = None, **named: object) -> Any:
    headers = {"Authorization": "Bearer " + token, "Idempotency-Key": uuid.uuid4().hex} | ({"On-Behalf-Of": member} if member else {})
    content = {} if body is None else {"body": body, "media_type": "application/json"}
    case = schema.find_operation_by_id(operation).Case(path_parameters=named | (path or {}), query=query, headers=headers, **content)
    response = case.call_and_validate(checks=CHECKS)
    if response.status_code >= 300:
        sys.exit(f"{operation} answered {response.status_code}: {response.text}")
    unreached.discard(operation)
    return response.json() if response.content else None


def until(holds: Callable[[], Any]) -> Any:
    for _ in range(600):
        if found := holds():
            return found
        time.sleep(0.1)
    sys.exit(f"still waiting, at line {holds.__code__.co_firstlineno}")


def later(**span: float) -> str:
    return (datetime.now(UTC) + timedelta(**span)).isoformat()


def upload(posting: str, kind: str, name: str, data: bytes) -> str:
    ticket = call("upload", {"posting_id": posting, "kind": kind, "filename": name, "size": len(data)})
    requests.post(ticket["url"], data=ticket["fields"], files={"file": data}, timeout=10).raise_for_status()
    return ticket["id"]


def fault(*names: str) -> None:
    requests.put(dev["url"] + "/_dev/faults", json=names, timeout=10).raise_for_status()


class Endpoint(BaseHTTPRequestHandler):
    """Takes any webhook, and describes itself as an OpenID Connect issuer."""

    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(dict.fromkeys(["issuer", "authorization_endpoint", "token_endpoint", "jwks_uri"], endpoint)).encode())

    do_POST = do_GET


server = HTTPServer(("127.0.0.1", 0), Endpoint)
endpoint = f"http://127.0.0.1:{server.server_port}"
threading.Thread(target=server.serve_forever, daemon=True).start()

# The company
call("edit-company", {"talent_pool_days": 30})
call("edit-brand", {"colour": "#0b6e4f"})
call("get-consent", version=1)
member = call("add-member", {"email": "walk@example.com", "role": "recruiter"})["id"]
call("edit-member", {"name": "Walker"}, id=member)
call("revoke-sessions", id=member)
call("revoke-key", id=call("create-key", {"name": "walk"})["id"])
hook = call("add-webhook", {"url": endpoint})["id"]
call("subscribe-webhook", {"events": ["applicant.stage_changed"]}, id=hook)
call("set-sign-on", {"issuer": endpoint, "client_id": "a", "client_secret": "b"})
wording = {"name": "Walk", "translations": {"en": {"subject": "A", "body": "A"}}}
template = call("add-template", wording)["id"]
call("edit-template", wording | {"name": "Walked"}, id=template)

# A posting, and its applicants
posting = call("create-posting", {"title": "Walk"})["id"]
call("edit-posting", {"team": "Platform"}, id=posting)
call("set-slack", {"url": endpoint}, id=posting)
call("remove-slack", id=posting)
person = {"posting_id": posting, "name": "Ada", "consent": True}
own = call("apply", person | {"email": "ada@example.com", "talent_pool": True, "resume": upload(posting, "resume", "a.txt", b"Words")})
ada, me = own["id"], {"id": own["id"], "token": own["token"]}
call("get-application", **me)
call("correct-application", {"name": "Ada L"}, **me)
call("leave-pool", **me)
call("mail-links", {"company_id": dev["company_id"], "email": "ada@example.com"})
bo, cy = call("register", {"posting_id": posting, "applicants": [{"name": name, "email": name + "@example.com"} for name in ("bo", "cy")]})["ids"]
sheet = upload(posting, "import", "a.csv", b"name,email\nDee,dee@example.com\n")

# Screening
until(lambda: call("get-applicant", id=ada)["resume"].get("text") == "indexed")
call("get-resume-text", id=ada)
call("edit-applicant", {"tags": ["walk"]}, id=ada)
note = call("add-note", {"text": "A"}, id=ada)["id"]
call("edit-note", {"text": "B"}, id=ada, note=note)
call("delete-note", id=ada, note=note)
attachment = call("add-file", {"upload": upload(posting, "attachment", "b.txt", b"B")}, id=ada)["id"]
call("edit-file", {"audience": "team"}, id=ada, file=attachment)
call("remove-file", id=ada, file=attachment)
call("let-stand", {"different_people": True}, id=ada)
call("place-hold", {"reason": "A", "until": later(days=1)}, id=ada)
call("end-hold", id=ada)
reviewer = call("invite-reviewer", {"email": "reviewer.walk@example.com"}, id=posting)["id"]
ids = {"postings": posting, "applicants": ada, "members": member, "templates": template}
some = {"posting_id": posting, "ids": [ada, bo]}
for work, body in {
    "import": {"posting_id": posting, "upload": sheet},
    "export": some | {"format": "csv"},
    "tagging": some | {"add": ["seen"]},
    "assignment": some | {"stage": "interview", "reviewers": [reviewer]},
    "move": some | {"to_stage": "interview"},
    "deletion": {"posting_id": posting, "ids": [cy]},
}.items():
    ids[work + "s"] = call("start-" + work, body)["id"]
    until(lambda work=work: call("get-" + work, id=ids[work + "s"])["state"] == "done")
call("remind", {"stage": "interview"}, id=posting)
call("put-review", {"scores": {"overall": 4}}, member=reviewer, id=ada, stage="interview")
call("get-queue", member=reviewer)
call("reopen-review", id=ada, stage="interview", path={"member": reviewer})

# Messages and interviews
letter = some | {"subject": "A", "body": "A"}
call("test-message", member=member, id=call("start-message", letter | {"dry_run": True})["id"])
ids["messages"] = call("start-message", letter | {"send_at": later(days=1)})["id"]
call("cancel-message", id=ids["messages"])
call("get-message", id=ids["messages"])
soon, slot = (s["id"] for s in call("add-slots", {"stage": "interview", "slots": [{"starts_at": later(seconds=5), "minutes": 30}, {"starts_at": later(days=3), "minutes": 30}]}, id=posting)["items"])
call("book-applicant", {"slot_id": soon}, id=bo)
call("edit-slot", {"location": "Upstairs"}, id=posting, slot=slot)
ids["invitations"] = call("start-invitation", {"posting_id": posting, "ids": [ada], "stage": "interview", "reply_by": later(days=2)})["id"]
until(lambda: call("get-invitation", id=ids["invitations"])["sent"])
call("list-own-slots", **me)
call("book", {"slot_id": slot}, **me)
call("unbook", **me)
call("book-applicant", {"slot_id": slot}, id=ada)
call("unbook-applicant", id=ada, stage="interview")

# Failures
fault("mail")
others = [call("apply", person | {"email": f"other{n}@example.com"}) for n in range(2)]
dead = until(lambda: (found := call("list-dead-letters", query={"kind": "receipt"})["items"])[1:] and found)
fault()
call("discard", id=dead[0]["id"])
call("replay", id=dead[1]["id"])
call("replay-all", {})

began = datetime.fromisoformat(call("list-slots", id=posting)["items"][0]["starts_at"])
until(lambda: datetime.now(UTC) > began)
call("mark-no-show", id=bo, stage="interview")
call("unmark-no-show", id=bo, stage="interview")
call("check-in", id=bo, stage="interview")
call("undo-check-in", id=bo, stage="interview")
call("get-pack", id=bo, stage="interview")
call("mark-position-told", {"position": ""}, id=bo)
call("mark-interview-told", id=bo, stage="interview")
call("edit-applicant", {"stage": "offer"}, id=bo)
call("mark-told", id=bo, stage="offer")
call("unmark-told", id=bo, stage="offer")

call("remove-view", id=posting, view=call("add-view", {"name": "Best", "query": "sort=-score"}, id=posting)["id"])

# Hiring all year
eve = call("apply", person | {"email": "eve@example.com"})
as_eve, second = {"id": eve["id"], "token": eve["token"]}, call("copy-posting", {"status": "open"}, id=posting)["id"]
ids["transfers"] = call("start-transfer", {"posting_id": posting, "ids": [eve["id"]], "to_posting": second, "keep": True})["id"]
until(lambda: call("get-transfer", id=ids["transfers"])["state"] == "done")
other = call("list-other-applications", id=eve["id"])["items"][0]["id"]
call("dismiss-match", id=eve["id"], other=other)
call("restore-match", id=eve["id"], other=other)
terms = {"terms": {"salary": 5000.5, "currency": "USD"}, "reply_by": later(days=2)}
call("revoke-offer", {}, id=call("create-offer", terms, id=eve["id"])["id"])
ids["offers"] = offer = call("create-offer", terms, id=eve["id"])["id"]
call("revise-offer", {"approver": reviewer}, id=offer)
call("list-approvals", member=reviewer)
call("approve-offer", {"version": 2}, member=reviewer, id=offer)
call("send-offer", {}, id=offer)
call("get-own-offer", **as_eve)
call("answer-offer", {"accept": True}, **as_eve)
call("get-offer", id=offer)
call("list-offers", id=eve["id"])
call("edit-notices", {"templates": {"hired": {"subject": "A", "body": "A"}}}, id=posting)
call("set-subscription", {"weekly": True}, member=member)
call("get-subscription", member=member)

# Replies and scheduling
fay = call("apply", person | {"email": "fay@example.com"})
as_fay = {"id": fay["id"], "token": fay["token"]}
call("upload-for-reply", {"filename": "a.txt", "size": 1}, **as_fay)
call("send-reply", {"text": "A"}, **as_fay)
call("mark-answered", id=fay["id"])
call("send-answer", {"body": "B", "attachments": [upload(posting, "attachment", "c.txt", b"C")]}, id=fay["id"])
call("drop-ask", id=fay["id"], ask="work")
for _ in range(2):
    requests.post(dev["url"] + "/_dev/mail?to=jobs@replies.example.com", data=b"Subject: Walk\r\n\r\nA", timeout=10).raise_for_status()
stray = until(lambda: (found := [m["id"] for m in call("list-unmatched-mail")["items"] if m["subject"] == "Walk"])[1:] and found)
call("get-unmatched-file", id=stray[0])
call("place-mail", {"applicant_id": fay["id"]}, id=stray[0])
call("discard-mail", id=stray[1])
until(lambda: call("get-conversation", id=fay["id"])["items"][2:])
call("get-own-conversation", **as_fay)
call("set-calendar", {"url": endpoint}, id=member)
call("get-busy", id=member)
call("list-free-times", query={"interviewers": member})
call("schedule-interview", {"stage": "interview", "sessions": [{"minutes": 30, "interviewers": [member]}, {"minutes": 30}], "starts_at": later(days=5)}, id=fay["id"])
call("remove-calendar", id=member)

# Reading
for operation in ("get-posting", "get-funnel", "export-funnel", "list-progress", "list-messages", "get-calibration", "list-views", "get-notices"):
    call(operation, id=posting)
for operation in ("get-history", "list-reviews"):
    call(operation, id=ada)
for operation in (
    "list-postings list-erased-postings list-todo find-applicants list-tags list-templates get-outage get-company get-brand get-sign-on list-access export-access "
    "list-members list-colleagues list-keys list-webhooks get-openapi get-report export-report"
).split():
    call(operation)
call("get-board", company_id=dev["company_id"])

# Removing. Nothing that points outside is left for the fuzzing to set off.
call("cancel-slot", id=posting, slot=slot)
call("withdraw", {"comment": "A"}, id=others[0]["id"], token=others[0]["token"])
call("withdraw-application", id=others[0]["id"], token=others[0]["token"])
call("delete-applicant", id=others[1]["id"])
copy = call("copy-posting", {}, id=posting)["id"]
call("remove-stage", id=copy, stage="offer")
call("erase-posting", id=copy)
ids["erasures"] = call("list-erasures")["items"][0]["id"]
call("get-erasure", id=ids["erasures"])
call("remove-template", id=call("add-template", wording)["id"])
call("remove-member", id=reviewer)
call("enable-webhook", id=hook)
call("remove-webhook", id=hook)
call("remove-sign-on")

if unreached:
    sys.exit(f"no success on: {sorted(unreached)}")
print(f"a success on each of {total} operations")
Path(sys.argv[2]).write_text(json.dumps(ids))
