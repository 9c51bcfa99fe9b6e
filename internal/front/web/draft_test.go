package web_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

// draft is a request to one route, while the company's admin sets up what it needs.
type draft struct {
	scene // with ids of its own
	t     *testing.T
	route string
	n     int
	who   role
	query string
	token string // an applicant's, shown in place of any key
	body  json.RawMessage
	form  url.Values
}

// step is one part of that setup. Whatever a request uses up is made anew, so that none depends on another.
type step func(*draft)

func (sc scene) draft(t *testing.T, p permission, n int, who role) *draft {
	sc.ids = maps.Clone(sc.ids)
	maps.Copy(
		sc.ids,
		map[string]string{
			"company":    sc.ID,
			"company_id": sc.ID,
			"version":    "1",
			"stack":      sc.URL,
			"n":          strconv.Itoa(n),
			"tomorrow":   sc.Now().AddDate(0, 0, 2).Format(time.DateOnly),
		},
	)
	d := &draft{scene: sc, t: t, route: p.route, n: n, who: who, form: url.Values{}}
	for _, step := range p.setup {
		step(d)
	}
	return d
}

func (d *draft) fill(text string) string {
	for name, id := range d.ids {
		text = strings.ReplaceAll(text, "{"+name+"}", id)
	}
	return text
}

// target is the request's method and path. In the API, the {id} of /v1/postings is a posting's, and so on.
func (d *draft) target() (method, path string) {
	method, path, _ = strings.Cut(d.route, " ")
	if list, _, found := strings.Cut(strings.TrimPrefix(path, "/v1/"), "s/{id}"); found {
		path = strings.Replace(path, "{id}", "{"+list+"}", 1)
	}
	path = strings.Replace(path, "unmatched-mail/{id}", "unmatched-mail/{mail}", 1)
	if path = d.fill(path); strings.Contains(path, "{") {
		d.T.Fatalf("the scene has nothing for %s", path)
	}
	return method, path + d.query
}

func body(value J) step {
	return func(d *draft) {
		encoded, err := json.Marshal(value)
		d.Must(err)
		d.body = json.RawMessage(d.fill(string(encoded)))
	}
}

func fields(query string) step {
	return func(d *draft) {
		values, err := url.ParseQuery(d.fill(query))
		d.Must(err)
		maps.Copy(d.form, values)
	}
}

// onPage takes the form of a button on the route's own page, and changes some fields.
func onPage(button, query string) step {
	return func(d *draft) {
		_, path := d.target()
		_, d.form = admin(d.t, d.Stack).get(path).is(http.StatusOK).form(button)
		fields(query)(d)
	}
}

func newSubjects(d *draft) {
	for name := range d.form {
		if strings.HasSuffix(name, "subject") {
			d.form.Set(name, d.fill("Subject {n}"))
		}
	}
}

func anAsset(page string) step {
	return func(d *draft) {
		d.ids["name"] = path.Base(value(admin(d.t, d.Stack).get(d.fill(page)).find("rel", "stylesheet"), "href"))
	}
}

func aPosting(d *draft) { d.ids["posting"] = d.NewPosting(d.postingTeam()) }

func aClosedPosting(d *draft) {
	aPosting(d)
	d.Do("PATCH /v1/postings/"+d.ids["posting"], J{"status": "closed"}, nil)
}

func anApplicant(d *draft) { d.ids["applicant"] = d.Register(d.ids["posting"], 100+d.n, 1)[0] }

func anApplication(d *draft) {
	me := d.ApplyAs(d.ids["posting"], 100+d.n, J{"talent_pool": true})
	d.ids["application"], d.ids["id"], d.ids["token"], d.token = me.ApplicantID, me.ApplicantID, me.Client.Key, me.Client.Key
}

func aPreview(of string, more J) step {
	return func(d *draft) {
		d.ids[of] = d.Create(
			"POST /v1/"+of+"s",
			stacktest.With(J{"posting_id": d.ids["posting"], "ids": []string{d.ids["applicant"]}, "dry_run": true}, more),
		)
	}
}

func aSheet(d *draft) {
	d.ids["upload"] = d.Upload(d.ids["posting"], application.Spreadsheet, "a.csv", stacktest.Sheet(1))
}

func aDeadLetter(d *draft) {
	refuseMail(d.Stack, true)
	d.Apply(d.ids["posting"], 100+d.n)
	refuseMail(d.Stack, false)
	letters := d.DeadLetters()
	d.ids["dead-letter"] = letters[slices.IndexFunc(letters, func(e staff.Effect) bool { return e.PostingID != "" })].ID
}

func aMember(d *draft) {
	d.ids["email"] = d.fill("member{n}@example.com")
	d.ids["member"] = d.Create("POST /v1/members", J{"email": d.ids["email"], "role": "recruiter"})
}

func aLink(d *draft) { d.ids["token"] = path.Base(link(d.Stack, d.ID, d.ids["email"])) }

func aKey(d *draft) { d.ids["key"] = d.Create("POST /v1/keys", J{"name": "spare"}) }

func aWebhook(d *draft) {
	d.ids["webhook"] = d.Create("POST /v1/webhooks", J{"url": d.fill("{stack}/hook/{n}")})
}

func inStage(stage string) step { return func(d *draft) { d.query = "?stage=" + stage } }

// anOwnNote is by whoever will send the request, if they can write one.
func anOwnNote(d *draft) {
	anApplicant(d)
	author := d.Company
	if d.who != asNobody && d.who != asOutsider {
		author.Client = d.clientOf(d.who)
	}
	d.ids["note"] = author.Create("POST /v1/applicants/"+d.ids["applicant"]+"/notes", J{"text": "A"})
}

func anUpload(d *draft) {
	d.ids["upload"] = d.Upload(d.ids["posting"], application.Attachment, "a.txt", []byte("A"))
}

func anAttachment(d *draft) {
	anApplicant(d)
	anUpload(d)
	d.ids["file"] = d.Create("POST /v1/applicants/"+d.ids["applicant"]+"/files", J{"upload": d.ids["upload"]})
	d.ids["kind"] = d.ids["file"]
}

func anAssignment(d *draft) {
	aPreview("assignment", J{"stage": "applied", "reviewers": []string{d.ids["member"]}})(d)
}

func anIssuer(d *draft) {
	issuer := newIssuer(d.t, d.Company)
	issuer.QueueUser(account("1", stacktest.Admin, true))
	d.ids["issuer"] = issuer.Issuer()
}

var someWords = J{"ko": J{"subject": "A", "body": "A"}}

func aTemplate(d *draft) {
	d.ids["template"] = d.Create("POST /v1/templates", J{"posting_id": d.ids["posting"], "name": d.fill("A{n}"), "translations": someWords})
}

func aScheduledMessage(d *draft) {
	aPreview("message", J{"subject": "A", "body": "A", "dry_run": false, "send_at": d.Now().AddDate(0, 1, 0)})(d)
}

func aSlot(d *draft) { d.ids["slot"] = d.LaySlots(d.ids["posting"], 1)[0] }

// anInvitation is to an applicant whose token the request does not show, unless withToken follows.
func anInvitation(d *draft) {
	aSlot(d)
	anApplication(d)
	d.ids["applicant"], d.ids["stage"], d.token = d.ids["application"], "interview", ""
	d.Invite(d.ids["posting"], d.ids["applicant"])
}

func withToken(d *draft) { d.token = d.ids["token"] }

func aBooking(d *draft) {
	anInvitation(d)
	d.Do(d.fill("PUT /v1/applicants/{applicant}/booking"), J{"slot_id": d.ids["slot"]}, nil)
}

func aPastInterview(d *draft) {
	aBooking(d)
	d.Do(d.fill("PATCH /v1/postings/{posting}/slots/{slot}"), J{"starts_at": d.Now().Add(time.Minute)}, nil)
	d.Pass(2 * time.Minute)
}

func aNoShow(d *draft) { d.Do(d.fill("PUT /v1/applicants/{applicant}/no-show/interview"), nil, nil) }

var aChoice = does("PATCH /v1/postings/{posting}",
	J{"questions": []J{{"id": "job", "label": "Job", "type": "choice", "options": []string{"A", "B", "C"}}}})

func somePositions(d *draft) {
	aChoice(d)
	d.Do(d.fill("PATCH /v1/postings/{posting}"), J{"position_question": "job"}, nil)
}

func aNewPosition(d *draft) {
	somePositions(d)
	d.Do(d.fill("PATCH /v1/applicants/{applicant}"), J{"position": "B"}, nil)
}

func asking(query string) step { return func(d *draft) { d.query = query } }

func aHold(d *draft) { d.PlaceHold(d.ids["applicant"], 1) }
