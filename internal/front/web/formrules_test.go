package web_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// formKind says what a form can do to someone else's work.
type formKind int

const (
	// overwrites replaces or removes something. From a stale page it must be refused.
	overwrites formKind = iota + 1
	// previews only shows what would be done to some applicants. It must leave out whoever has moved.
	previews
	// adds something, or acts on one record that it names and that cannot become another.
	adds
	// repeatable is like adds, and a second one writes again but leaves things as the first did.
	repeatable
)

// formRule classifies the form that one button sends. In its texts, {name} stands for that id of the scene.
type formRule struct {
	kind      formKind
	route     string
	page      string
	buttons   []string // pressed in turn; the last one sends the form
	typed     string   // into the first page's form, and the last
	carries   string   // the fields that say what the page showed, or that make a repeat harmless
	meanwhile step     // a colleague's change, while the page is open
	setup     []step
}

func form(kind formKind, route, page, buttons, typed, carries string, meanwhile step, setup ...step) formRule {
	return formRule{kind, "POST " + route, page, strings.Split(buttons, " > "), typed, carries, meanwhile, setup}
}

const (
	thePosting     = "/console/postings/{posting}"
	theApplicant   = "/console/applicants/{applicant}"
	theList        = "/console/applicants?posting_id={posting}"
	theApplication = "/application/{id}/{token}"
	ticked         = "id={applicant}&"
	everyone       = "all=yes&"
)

// notForms is the routes that take a POST from no form.
var notForms = []string{
	"POST /console/", "POST /application/", "POST /console/markdown", "POST " + thePosting + "/uploads",
	"POST /console/settings/careers/uploads", "POST " + theApplication + "/uploads",
}

var repositions = does("PATCH /v1/applicants/{applicant}", J{"position": "C"})

var formRules = append([]formRule{
	form(repeatable, "/console/sign-in", "/console/sign-in", "Mail me", "email=admin@example.com", "", nil),
	form(adds, "/console/sign-in/{token}", "/console/sign-in/{token}", "Continue", "", "", nil, aMember, aLink),
	form(repeatable, "/console/connect", "/console", "Connect your", "", "", nil, anIssuer),
	form(adds, "/console/sign-out", "/console", "Sign out", "", "", nil),
	form(adds, "/console/sign-out/everywhere", "/console", "Sign out everywhere", "", "", nil),

	form(adds, "/console/postings/new", "/console/postings/new", "Create", "title=A", "key", nil),
	form(overwrites, thePosting+"/edit", thePosting+"/edit", "Save", "title=A", "seen", retitle, aPosting),
	form(adds, thePosting+"/copy", thePosting, "Copy the posting", "", "key", nil, aPosting),
	form(overwrites, thePosting+"/status", thePosting, "Publish", "", "version", retitle, aDraftPosting),
	form(overwrites, thePosting+"/erase", thePosting, "Erase", "", "version", retitle, aClosedPosting),
	form(overwrites, thePosting+"/stages/{stage}/remove", thePosting+"/edit", "Remove…", "", "version", retitle, aPosting),
	form(overwrites, "/console/settings/slack/{posting}", thePosting, "Save", "url={stack}/a", "version",
		does("PUT /v1/postings/{posting}/slack", J{"url": "{stack}/b"}), aPosting),
	form(adds, thePosting+"/add", thePosting+"/add", "Add an applicant", "name=A&email=a{n}@example.com", "key asked", nil, aPosting),
	form(repeatable, thePosting+"/import", thePosting+"/import", "Preview", "upload={upload}", "", nil, aSheet),

	form(overwrites, theApplicant+"/edit", theApplicant+"/edit", "Save", "name=A", "seen",
		does("PATCH /v1/applicants/{applicant}", J{"name": "B"}), anApplicant),
	form(overwrites, theApplicant+"/edit", theApplicant+"/edit", "Save", "answers.work={upload}", "seen",
		replacesAnswer, aFileQuestion, anApplicant, anUpload),
	form(overwrites, theApplicant+"/stage", theApplicant, "불합격", "", "seen", hires, anApplicant),
	form(overwrites, theApplicant+"/told", theApplicant, "Mark as told", "", "stage", hires, anApplicant, aQuietRejection),
	form(overwrites, theApplicant+"/hold", theApplicant, "Save the hold", "reason=A&until={tomorrow}", "hold", aHold, anApplicant),
	form(adds, theApplicant+"/notes", theApplicant, "Add a note", "text=A", "key", nil, anApplicant),
	form(overwrites, theApplicant+"/notes/{note}", theApplicant, "Save the note", "changed=B", "revision", editsNote, anOwnNote),
	form(adds, theApplicant+"/tags", theApplicant, "Add tag", "tags=A", "", nil, anApplicant),
	form(overwrites, theApplicant+"/files", theApplicant+"/files", "Save", "resume={upload}", "seen_file", addsResume, anApplicant, aResume),
	form(overwrites, theApplicant+"/files/{kind}/remove", theApplicant+"/files", "Remove", "", "seen", addsResume, anApplicant, addsResume),
	form(adds, theApplicant+"/files/{kind}/share", theApplicant+"/files", "Share with", "", "", nil, anAttachment),
	form(overwrites, theApplicant+"/stands", theApplicant, "This one stands", "", "seen", hires, aPosting, aConflict),
	form(adds, theApplicant+"/reopen", theApplicant, "Reopen this", "", "", nil, aLockedReview),
	form(
		overwrites,
		theApplicant+"/review",
		theApplicant+"?view=review",
		"Submit",
		"scores.overall=3",
		"version card corrections",
		does(
			"PATCH /v1/postings/{posting}",
			J{"scorecards": J{"applied": J{"criteria": []J{{"id": "overall", "label": "B"}}}}},
		),
		aPosting,
		anApplicant,
	),
	form(overwrites, theApplicant+"/booking", theApplicant, "Book", "slot_id={slot}", "seen", booksAnother, anInvitation),
	form(overwrites, theApplicant+"/no-show", "/console/interviews", "Mark as a no-show", "", "seen", booksAnother, aPastInterview),

	form(previews, thePosting+"/moves", theList, "Move", ticked+"to_stage=rejected", "", hires, aPosting, anApplicant),
	form(previews, thePosting+"/moves", theList, "Move", everyone+"to_stage=rejected", "", hires, aPosting, anApplicant),
	form(previews, thePosting+"/taggings", theList, "Add tag", everyone+"tags=A", "", hires, aPosting, anApplicant),
	form(previews, "/console/applicants/delete", theList, "Delete", everyone, "", hires, aPosting, anApplicant),
	form(overwrites, "/console/applicants/delete", theList, "Delete > Delete", ticked, "", hires, aPosting, anApplicant),
	form(previews, thePosting+"/exports", theList, "Export…", everyone, "", hires, aPosting, anApplicant),
	form(previews, thePosting+"/messages", theList, "Write > Preview", everyone+"what=own&subject=A&body=A", "", hires, aPosting, anApplicant),
	form(previews, thePosting+"/messages", thePosting, "Announce > Preview", "", "", hires, aPosting, anApplicant, aQuietRejection),
	form(previews, thePosting+"/invitations", theList, "Invite > Preview", everyone+"stage=interview", "", hires, aPosting, anInvitation),
	form(previews, thePosting+"/assignments", theList, "Assign > Show the shares", everyone, "", hires, aPosting, anApplicant),
	form(adds, thePosting+"/exports", thePosting, "CSV", "", "", nil),

	// A confirmation names its preview, which holds who was seen where.
	form(
		adds,
		"/console/moves/{move}",
		"/console/moves/{move}",
		"Move without",
		"",
		"",
		nil,
		anApplicant,
		aPreview("move", J{"to_stage": "offer"}),
	),
	form(
		adds,
		"/console/taggings/{tagging}",
		"/console/taggings/{tagging}",
		"Change",
		"",
		"",
		nil,
		anApplicant,
		aPreview("tagging", J{"add": []string{"A"}}),
	),
	form(
		adds,
		"/console/deletions/{deletion}",
		"/console/deletions/{deletion}",
		"Delete",
		"count=1",
		"",
		nil,
		anApplicant,
		aPreview("deletion", nil),
	),
	form(
		adds,
		"/console/exports/{export}",
		"/console/exports/{export}",
		"Export",
		"",
		"",
		nil,
		anApplicant,
		aPreview("export", J{"format": "csv"}),
	),
	form(adds, "/console/assignments/{assignment}", "/console/assignments/{assignment}", "Assign", "", "", nil, anApplicant, anAssignment),
	form(adds, "/console/messages/{message}", "/console/messages/{message}", "Send now", "", "", nil, anApplicant, aMessagePreview),
	form(adds, "/console/messages/{message}/test", "/console/messages/{message}", "Send me", "", "key", nil, anApplicant, aMessagePreview),
	form(adds, "/console/messages/{message}/cancel", "/console/messages/{message}", "Cancel the", "", "", nil, anApplicant, aScheduledMessage),

	form(
		adds,
		thePosting+"/templates",
		thePosting+"/templates",
		"Save",
		"name=A{n}&translations.ko.subject=A&translations.ko.body=A",
		"key",
		nil,
	),
	form(
		overwrites,
		thePosting+"/templates",
		thePosting+"/templates?template={template}",
		"Save",
		"name=B{n}",
		"seen",
		editsTemplate,
		aTemplate,
	),
	form(overwrites, thePosting+"/templates", thePosting+"/templates?template={template}", "Remove", "", "seen", editsTemplate, aTemplate),
	form(overwrites, thePosting+"/scorecard", thePosting+"/scorecard", "Save", "criterion=c&c.id=c&c.label=A", "seen",
		does("PATCH /v1/postings/{posting}", J{"scorecards": J{"applied": J{"criteria": []J{{"label": "B"}}}}}), aPosting),
	form(overwrites, thePosting+"/fields", thePosting+"/fields", "Save",
		"field=f&f.id=f&f.label=A&f.type=text", "seen", aStaffField, aPosting),
	form(overwrites, thePosting+"/values", thePosting+"/values", "Save the fields", "value.{applicant}.test=1", "", fillsIn,
		aPosting, aStaffField, anApplicant),
	form(overwrites, theApplicant+"/values", theApplicant, "Save the fields", "value.{applicant}.test=1", "", fillsIn,
		aPosting, aStaffField, anApplicant),
	form(overwrites, thePosting+"/positions", thePosting+"/positions", "Save", "positions.A.target=3", "seen",
		does("PATCH /v1/postings/{posting}", J{"positions": J{"A": J{"target": 5}}}), aPosting, somePositions),
	form(overwrites, theApplicant+"/position", theApplicant, "Change the position", "position=A", "seen", repositions,
		aPosting, anApplicant, aNewPosition),
	form(overwrites, theApplicant+"/position", theApplicant, "Mark as told by phone", "", "seen", repositions,
		aPosting, anApplicant, aNewPosition),
	form(overwrites, theApplicant+"/check-in", "/console/interviews/reception", "Check in", "", "seen", booksAnother, aPastInterview),
	form(repeatable, thePosting+"/comparison", theList, "Compare", "id={applicant}&id=x", "", nil, aPosting, anApplicant),
	form(adds, thePosting+"/views", theList, "Save the view", "name=A", "key", nil, aPosting),
	form(repeatable, thePosting+"/people", thePosting+"/people", "Find them", "people=a@example.com", "", nil),
	form(adds, thePosting+"/reviewers", thePosting+"/reviews", "Invite", "email=r{n}@example.com", "", nil, aPosting),
	form(adds, thePosting+"/reminders", thePosting+"/reviews?stage=screening", "Remind all", "", "key", nil),
	form(adds, thePosting+"/slots", thePosting+"/slots", "Save", "day.date=2199-01-01", "key", nil, aPosting),
	form(overwrites, thePosting+"/slots/{slot}", thePosting+"/slots/{slot}", "Save", "minutes=5", "seen",
		does("PATCH /v1/postings/{posting}/slots/{slot}", J{"minutes": 7}), aPosting, aSlot),

	form(adds, "/console/dead-letters/replay", "/console/dead-letters", "Replay these", "", "id", nil, aDeadLetter, anotherDeadLetter),
	form(adds, "/console/dead-letters/discard", "/console/dead-letters", "Discard", "", "id", nil, aDeadLetter),
	form(adds, "/console/dead-letters/replay-all", "/console/dead-letters", "Replay all", "", "", nil, noWebhooks, aDeadLetter),

	form(overwrites, "/console/settings", "/console/settings", "Save", "name=A{n}", "seen", does("PATCH /v1/company", J{"name": "B{n}"})),
	form(overwrites, "/console/settings/careers", "/console/settings/careers", "Save", "introduction=A{n}", "seen",
		does("PATCH /v1/company/brand", J{"introduction": "B{n}"})),
	form(overwrites, "/console/settings/careers", "/console/settings/careers", "Save", "remove=logo", "seen", replacesLogo, replacesLogo),
	form(overwrites, "/console/settings/templates", "/console/settings/templates", "Save", "templates.receipt.ko.subject=A{n}", "seen",
		does("PATCH /v1/company", J{"templates": J{"receipt.ko": J{"subject": "B{n}", "body": "B"}}})),
	form(adds, "/console/settings/members", "/console/settings/members", "Add", "email=m{n}@example.com", "", nil),
	form(
		overwrites,
		"/console/settings/members/{member}",
		"/console/settings/members",
		"Save",
		"role=reviewer",
		"seen seen_name",
		promotes,
		aMember,
	),
	form(adds, "/console/settings/members/{member}/remove", "/console/settings/members", "Remove", "", "", nil, aMember),
	form(repeatable, "/console/settings/members/{member}/sign-out", "/console/settings/members", "Sign out", "", "", nil, aMember),
	form(
		overwrites,
		"/console/settings/sign-on",
		"/console/settings/sign-on",
		"Save",
		"client_id=A{n}&client_secret=A",
		"seen",
		changesIssuer,
		anIssuer,
	),
	form(overwrites, "/console/settings/sign-on/remove", "/console/settings/sign-on", "Turn off", "", "seen", changesIssuer, anIssuer),
	form(adds, "/console/settings/keys", "/console/settings/keys", "Create", "name=A", "key", nil),
	form(adds, "/console/settings/keys/{key}/revoke", "/console/settings/keys", "Revoke", "", "", nil, aKey),
	form(adds, "/console/settings/webhooks", "/console/settings/webhooks", "Add", "url={stack}/hook/{n}", "key", nil, noWebhooks),
	form(overwrites, "/console/settings/webhooks/{webhook}", "/console/settings/webhooks", "Save", "event=message.sent", "seen",
		does("PUT /v1/webhooks/{webhook}/events", J{"events": []string{"booking.created"}}), noWebhooks, aWebhook),
	form(repeatable, "/console/settings/webhooks/{webhook}/enable", "/console/settings/webhooks", "Enable", "", "", nil, aDisabledWebhook),
	form(adds, "/console/settings/webhooks/{webhook}/remove", "/console/settings/webhooks", "Remove", "", "", nil, noWebhooks, aWebhook),

	form(overwrites, theApplication+"/edit", theApplication+"/edit", "Save", "name=A", "seen",
		does("PATCH /v1/applicants/{application}", J{"name": "B"}), anApplication),
	form(
		overwrites,
		theApplication+"/edit",
		theApplication+"/edit",
		"Save",
		"resume={upload}",
		"seen",
		correctsResume,
		anApplication,
		aResume,
	),
	form(overwrites, theApplication+"/interview", theApplication+"/interview", "Book", "slot_id={slot}", "", booksAnother, anInvitation),
	form(adds, theApplication+"/withdraw", theApplication+"/withdraw", "Withdraw my", "comment=A", "", nil, anApplication),
	form(adds, theApplication+"/erase", theApplication+"/erase", "Erase my", "", "", nil, anApplication),
	form(overwrites, theApplication+"/leave-pool", theApplication, "Leave the", "", "pool_only", endsRetention, aBriefPosting, anApplication),
	form(repeatable, "/application/lost/{company}", "/application/lost/{company}", "Mail me", "email=a@example.com", "", nil),
}, slices.Concat(allYearForms, conversationForms)...)

// does sends a request of the API.
func does(route string, in J) step {
	return func(d *draft) {
		body(in)(d)
		d.Do(d.fill(route), d.body, nil)
	}
}

var (
	retitle         = does("PATCH /v1/postings/{posting}", J{"title": "B"})
	aStaffField     = does("PATCH /v1/postings/{posting}", J{"staff_fields": []J{{"id": "test", "label": "Test", "type": "number"}}})
	fillsIn         = does("PATCH /v1/applicants/{applicant}", J{"staff_fields": J{"test": 2}})
	hires           = does("PATCH /v1/applicants/{applicant}", J{"stage": "hired"})
	aQuietRejection = does("PATCH /v1/applicants/{applicant}", J{"stage": "rejected"})
	promotes        = does("PATCH /v1/members/{member}", J{"role": "admin"})
	editsTemplate   = does("PUT /v1/templates/{template}", J{"name": "C{n}", "translations": someWords})
	changesIssuer   = does("PUT /v1/company/sign-on", J{"issuer": "{issuer}", "client_id": "B{n}", "client_secret": "B"})
	aMessagePreview = aPreview("message", J{"subject": "A", "body": "A"})
)

func aView(d *draft) {
	d.ids["view"] = d.Create(d.fill("POST /v1/postings/{posting}/views"), J{"name": "A", "query": ""})
}

func aDraftPosting(d *draft) { d.ids["posting"] = d.NewPosting(J{"status": "draft"}) }

func aBriefPosting(d *draft) { d.ids["posting"] = d.NewPosting(J{"decision_retention_days": 14}) }

func aFileQuestion(d *draft) {
	d.ids["posting"] = d.NewPosting(J{"questions": []J{{"id": "work", "label": "Work", "type": "file"}}})
}

func (d *draft) upload(kind application.FileKind) string {
	return d.Upload(d.ids["posting"], kind, "b.txt", []byte("B"))
}

func aResume(d *draft) { d.ids["upload"] = d.upload(application.Resume) }

func addsResume(d *draft) {
	d.ids["kind"] = "resume"
	does("POST /v1/applicants/{applicant}/files", J{"upload": d.upload(application.Resume)})(d)
}

func correctsResume(d *draft) {
	stacktest.Self{Company: d.Company, ApplicantID: d.ids["id"]}.Showing(d.token).Correct(J{"resume": d.upload(application.Resume)})
}

func replacesAnswer(d *draft) {
	does("PATCH /v1/applicants/{applicant}", J{"answers": J{"work": d.upload(application.Attachment)}})(d)
}

func replacesLogo(d *draft) {
	does("PATCH /v1/company/brand", J{"logo": d.Upload("", application.Logo, "logo.jpg", sample.Photo(20, 20))})(d)
}

func editsNote(d *draft) {
	author := d.Company
	author.Client = d.clientOf(asAdmin)
	author.Do(d.fill("PATCH /v1/applicants/{applicant}/notes/{note}"), J{"text": "C"}, nil)
}

func booksAnother(d *draft) {
	does("PUT /v1/applicants/{applicant}/booking", J{"slot_id": d.LaySlots(d.ids["posting"], 1)[0]})(d)
}

func endsRetention(d *draft) {
	does("PATCH /v1/applicants/{application}", J{"stage": "rejected"})(d)
	d.Announce(d.ids["posting"])
	d.PassDays(16)
}

func anotherDeadLetter(d *draft) {
	d.n += 1000
	aDeadLetter(d)
}

func noWebhooks(d *draft) {
	var all struct{ Items []struct{ ID string } }
	d.Do("GET /v1/webhooks", nil, &all)
	for _, w := range all.Items {
		d.Do("DELETE /v1/webhooks/"+w.ID, nil, nil)
	}
}

// aDisabledWebhook has answered 410.
func aDisabledWebhook(d *draft) {
	gone := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) }))
	d.t.Cleanup(gone.Close)
	d.ids["webhook"] = d.Create("POST /v1/webhooks", J{"url": gone.URL})
	d.Register(d.ids["posting"], 2000+d.n, 1)
	d.Settle()
}

// aConflict is an applicant whose duplicate has another result.
func aConflict(d *draft) {
	for _, stage := range []string{"rejected", "offer"} {
		d.ids["applicant"] = d.Register(d.ids["posting"], 3000+d.n, 1)[0]
		d.MoveQuietly(d.ids["posting"], stage, d.ids["applicant"])
	}
}

// aLockedReview is the admin's, of someone who has moved on.
func aLockedReview(d *draft) {
	anApplicant(d)
	author := d.Company
	d.ids["stage"], d.ids["member"] = "applied", access.MemberID(d.ID, stacktest.Admin)
	author.Client.OnBehalfOf = d.ids["member"]
	author.Do(d.fill("PUT /v1/applicants/{applicant}/reviews/applied"), J{"scores": J{"overall": 3}}, nil)
	hires(d)
}

func ofStage(stage string) step { return func(d *draft) { d.ids["stage"] = stage } }

func notifiedByPhone(d *draft) { d.Do(d.fill("PUT /v1/applicants/{applicant}/told/{stage}"), nil, nil) }

// asShownOn takes the form of a button on a page.
func asShownOn(page, button string) step {
	return func(d *draft) { _, d.form = admin(d.t, d.Stack).get(page).form(button) }
}
