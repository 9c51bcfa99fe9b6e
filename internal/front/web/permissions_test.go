package web_test

import (
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/local/stacktest"
)

type role string

const (
	asNobody    role = "nobody"
	asRecruiter role = role(access.Recruiter)
	asAdmin     role = role(access.Admin)
)

var (
	anyone  = []role{asNobody, asRecruiter, asAdmin}
	members = []role{asRecruiter, asAdmin}
	admins  = []role{asAdmin}
)

// permission says who may use a route. A route has a second row where what is sent changes the answer.
type permission struct {
	route string
	who   []role
	setup []step // makes the request a valid one
}

func may(who []role, route string, setup ...step) permission { return permission{route, who, setup} }

func (p permission) allows(r role) bool { return slices.Contains(p.who, r) }

// permissions is who may do what. In a value, {name} stands for that id of the scene, and {n} for a
// number that no other request has.
var permissions = []permission{
	may(anyone, "GET /v1/openapi.json"),
	may(anyone, "GET /v1/boards/{company_id}"),
	may(anyone, "POST /v1/applications", body(J{"posting_id": "{posting}", "name": "A", "email": "a{n}@example.com", "consent": true})),
	may(anyone, "POST /v1/uploads", body(J{"posting_id": "{posting}", "kind": "resume", "filename": "a.pdf", "size": 1})),
	may(members, "POST /v1/uploads", body(J{"posting_id": "{posting}", "kind": "import", "filename": "a.csv", "size": 1})),
	may(members, "POST /v1/registrations", body(J{"posting_id": "{posting}", "applicants": stacktest.People(50, 1)})),

	may(members, "GET /v1/postings"),
	may(members, "POST /v1/postings", body(J{"title": "A"})),
	may(admins, "POST /v1/postings", body(J{"title": "A", "retention_days": 7})),
	may(members, "GET /v1/postings/{id}"),
	may(members, "PATCH /v1/postings/{id}", aPosting, body(J{"title": "A"})),
	may(admins, "PATCH /v1/postings/{id}", aPosting, body(J{"retention_days": 7})),
	may(members, "DELETE /v1/postings/{id}", aClosedPosting),

	may(members, "GET /v1/applicants"),
	may(members, "GET /v1/applicants/{id}"),
	may(members, "PATCH /v1/applicants/{id}", anApplicant, body(J{"name": "A"})),
	may(members, "PATCH /v1/applicants/{id}", anApplicant, body(J{"stage": "offer"})),
	may(members, "DELETE /v1/applicants/{id}", anApplicant),
	may(members, "POST /v1/applicants/{id}/notes", body(J{"text": "A"})),

	may(members, "GET /v1/applicants/{id}/resume-text"),
	may(members, "GET /v1/tags"),

	may(members, "POST /v1/taggings", anApplicant, body(J{"posting_id": "{posting}", "ids": []string{"{applicant}"}, "add": []string{"A"}})),
	may(members, "GET /v1/taggings/{id}"),
	may(members, "POST /v1/deletions", anApplicant, body(J{"posting_id": "{posting}", "ids": []string{"{applicant}"}})),
	may(members, "GET /v1/deletions/{id}"),
	may(members, "POST /v1/moves", anApplicant, body(J{"posting_id": "{posting}", "ids": []string{"{applicant}"}, "to_stage": "offer"})),
	may(members, "GET /v1/moves/{id}"),
	may(members, "POST /v1/imports", aSheet, body(J{"posting_id": "{posting}", "upload": "{upload}"})),
	may(members, "GET /v1/imports/{id}"),
	may(members, "POST /v1/exports", body(J{"posting_id": "{posting}", "format": "csv"})),
	may(members, "GET /v1/exports/{id}"),

	may(members, "GET /v1/dead-letters"),
	may(members, "POST /v1/dead-letters/replay", aDeadLetter, body(J{})),
	may(members, "POST /v1/dead-letters/{id}/replay", aDeadLetter),
	may(members, "POST /v1/dead-letters/{id}/discard", aDeadLetter),

	may(members, "GET /v1/company"),
	may(members, "GET /v1/company/consents/{version}"),
	may(admins, "PATCH /v1/company", body(J{"name": "A{n}"})),
	may(admins, "GET /v1/access-log"),
	may(admins, "GET /v1/members"),
	may(admins, "POST /v1/members", body(J{"email": "m{n}@example.com", "role": "admin"})),
	may(admins, "DELETE /v1/members/{id}", aMember),
	may(admins, "DELETE /v1/members/{id}/sessions", aMember),
	may(admins, "GET /v1/keys"),
	may(admins, "POST /v1/keys", body(J{"name": "A"})),
	may(admins, "DELETE /v1/keys/{id}", aKey),
	may(admins, "GET /v1/webhooks"),
	may(admins, "POST /v1/webhooks", body(J{"url": "{stack}/hook/{n}"})),
	may(admins, "DELETE /v1/webhooks/{id}", aWebhook),

	may(anyone, "GET /careers/assets/{name}", anAsset("/careers/{company}")),
	may(anyone, "GET /careers/{company}"),
	may(anyone, "GET /careers/{company}/{posting}"),
	may(anyone, "POST /careers/{company}/{posting}", aPosting, onPage("Send", "name=A&email=a{n}@example.com&consent=yes")),
	may(anyone, "GET /careers/{company}/{posting}/received"),
	may(anyone, "POST /careers/{company}/{posting}/uploads", fields("kind=resume&filename=a.pdf&size=1")),
	may(nil, "POST /careers/{company}/{posting}/uploads", fields("kind=import&filename=a.csv&size=1")),

	may(anyone, "GET /console/assets/{name}", anAsset("/console")),
	may(anyone, "GET /console/sign-in"),
	may(anyone, "POST /console/sign-in", aMember, fields("email={email}")),
	may(anyone, "GET /console/sign-in/{token}", aMember, aLink),
	may(anyone, "POST /console/sign-in/{token}", aMember, aLink),
	may(members, "POST /console/sign-out"),
	may(members, "POST /console/sign-out/everywhere"),

	may(members, "GET /console"),
	may(members, "GET /console/{$}"),
	may(members, "GET /console/postings/new"),
	may(members, "POST /console/postings/new", onPage("Create", "title=A")),
	may(admins, "POST /console/postings/new", onPage("Create", "title=A&retention_days=7")),
	may(members, "GET /console/postings/{posting}"),
	may(members, "GET /console/postings/{posting}/edit"),
	may(members, "POST /console/postings/{posting}/edit", aPosting, onPage("Save", "title=A")),
	may(admins, "POST /console/postings/{posting}/edit", aPosting, onPage("Save", "retention_days=7")),
	may(members, "POST /console/postings/{posting}/status", aPosting, fields("status=closed")),
	may(members, "POST /console/postings/{posting}/erase", aClosedPosting),
	may(members, "POST /console/postings/{posting}/uploads", fields("kind=import&filename=a.csv&size=1")),
	may(members, "GET /console/postings/{posting}/add"),
	may(members, "POST /console/postings/{posting}/add", aPosting, onPage("Add an applicant", "name=A&email=a{n}@example.com")),

	may(members, "GET /console/applicants"),
	may(members, "POST /console/applicants/delete", anApplicant, fields("id={applicant}&confirmed=yes")),
	may(members, "GET /console/applicants/{applicant}"),
	may(members, "GET /console/applicants/{applicant}/edit"),
	may(members, "POST /console/applicants/{applicant}/edit", anApplicant, onPage("Save", "name=A")),
	may(members, "POST /console/applicants/{applicant}/stage", anApplicant, fields("stage=offer&version=1")),
	may(members, "POST /console/applicants/{applicant}/notes", fields("text=A")),
	may(members, "POST /console/applicants/{applicant}/tags", anApplicant, fields("tags=A")),
	may(members, "GET /console/applicants/{applicant}/files/{kind}"),

	may(members, "POST /console/postings/{posting}/moves", anApplicant, fields("id={applicant}&to_stage=offer")),
	may(members, "GET /console/moves/{move}"),
	may(members, "POST /console/moves/{move}", anApplicant, aPreview("move", J{"to_stage": "offer"})),
	may(members, "POST /console/postings/{posting}/taggings", anApplicant, fields("id={applicant}&tags=A")),
	may(members, "GET /console/taggings/{tagging}"),
	may(members, "POST /console/taggings/{tagging}", anApplicant, aPreview("tagging", J{"add": []string{"A"}})),
	may(members, "GET /console/deletions/{deletion}"),
	may(members, "POST /console/deletions/{deletion}", anApplicant, aPreview("deletion", nil), fields("count=1")),
	may(members, "POST /console/exports/{export}", anApplicant, aPreview("export", J{"format": "csv"})),
	may(members, "GET /console/postings/{posting}/import"),
	may(members, "POST /console/postings/{posting}/import", aSheet, fields("upload={upload}")),
	may(members, "GET /console/imports/{import}"),
	may(members, "POST /console/postings/{posting}/exports", fields("format=csv&key=k{n}")),
	may(members, "GET /console/exports/{export}"),
	may(members, "GET /console/exports/{export}/file"),

	may(members, "GET /console/dead-letters"),
	may(members, "POST /console/dead-letters/replay", aDeadLetter, fields("id={dead-letter}")),
	may(members, "POST /console/dead-letters/replay-all", aDeadLetter),
	may(members, "POST /console/dead-letters/discard", aDeadLetter, fields("id={dead-letter}")),

	may(admins, "GET /console/settings"),
	may(admins, "POST /console/settings", onPage("Save", "name=A{n}")),
	may(admins, "GET /console/settings/templates"),
	may(admins, "POST /console/settings/templates", onPage("Save", ""), newSubjects),
	may(admins, "GET /console/settings/members"),
	may(admins, "POST /console/settings/members", fields("email=m{n}@example.com&role=admin")),
	may(admins, "POST /console/settings/members/{member}/remove", aMember),
	may(admins, "POST /console/settings/members/{member}/sign-out", aMember),
	may(admins, "GET /console/settings/keys"),
	may(admins, "POST /console/settings/keys", fields("name=A&role=admin")),
	may(admins, "POST /console/settings/keys/{key}/revoke", aKey),
	may(admins, "GET /console/settings/webhooks"),
	may(admins, "POST /console/settings/webhooks", fields("url={stack}/hook/{n}")),
	may(admins, "POST /console/settings/webhooks/{webhook}/remove", aWebhook),
	may(admins, "GET /console/settings/log"),
}
