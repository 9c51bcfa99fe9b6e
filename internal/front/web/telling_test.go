package web_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

// candidate is what the model knows of one applicant: where they are, and what has reached them.
type candidate struct {
	id, email, language string
	reachable           bool
	stage, told         string
	metSince            bool // they have heard of an interview since their last result
	invited             bool
	notices             map[string]*scheduled // by the stage in which they saw them
	invitation          *scheduled
	named               bool // the recruiter has just asked for this one person's notice
	booking             *application.Appointment
	unnotifiedUntil     time.Time // the end of an interview whose last change cannot have reached them
}

// scheduled is a message that waits for its time, and the stage in which it saw its people.
type scheduled struct {
	id, stage string
	at        time.Time
}

func (c *candidate) waits() bool {
	return cmp.Or(c.told, "applied") != c.stage || c.metSince && c.stage != "interview"
}

// telling is a round in which a recruiter does things at random.
type telling struct {
	*stacktest.Stack
	t         *testing.T
	random    *rand.Rand
	posting   string
	rejection string // a saved template
	people    []*candidate
	read      int // how many mails have been judged
	done      []string
}

var stageNames = map[string]map[string]string{
	"ko": {"applied": "접수", "interview": "면접", "hired": "최종 합격", "rejected": "불합격"},
	"en": {"applied": "Applied", "interview": "Interview", "hired": "Hired", "rejected": "Rejected"},
}

func newTelling(t *testing.T, seed uint64) *telling {
	r := &telling{Stack: stacktest.New(t), t: t, random: rand.New(rand.NewPCG(seed, 0))}
	result := J{"subject": "RESULT {{stage}}", "body": "A"}
	r.Do("PATCH /v1/company", J{"templates": J{"notice": result, "rejected": result}}, nil)
	r.posting = r.NewPosting()
	r.rejection = r.Create("POST /v1/templates", J{"name": "No", "translations": J{"ko": J{"subject": "RESULT no", "body": "A"}}})
	for n, language := range []string{"ko", "ko", "en"} {
		id := r.Apply(r.posting, n, J{"language": language})
		r.people = append(r.people, &candidate{id: id, email: stacktest.Email(n), language: language, reachable: true, stage: "applied"})
	}
	for n, email := range []string{"", "bounce@simulator.amazonses.com"} {
		id := r.Register(r.posting, 0, 1, J{"applicants": []J{stacktest.With(stacktest.Person(10+n), J{"email": email})}})[0]
		r.people = append(r.people, &candidate{id: id, email: email, language: "ko", stage: "applied"})
	}
	for _, c := range r.people {
		c.notices = map[string]*scheduled{}
	}
	r.LaySlots(r.posting, 2, J{"capacity": 5})
	return r
}

func oneOf[T any](r *telling, from []T) T { return from[r.random.IntN(len(from))] }

func (r *telling) fail(c *candidate, format string, blanks ...any) {
	r.t.Helper()
	r.t.Fatalf("%+v: %s, after:\n%s", *c, fmt.Sprintf(format, blanks...), strings.Join(r.done, "\n"))
}

func (r *telling) pending(m *scheduled, c *candidate) bool {
	return m != nil && m.stage == c.stage && r.Now().Before(m.at)
}

func (r *telling) move(notify bool) string {
	c, stage := oneOf(r, r.people), oneOf(r, []string{"applied", "interview", "interview", "hired", "rejected", "rejected"})
	r.Do("POST /v1/moves", J{"posting_id": r.posting, "ids": []string{c.id}, "to_stage": stage, "notify": notify}, nil)
	c.stage, c.named = stage, notify
	r.judgeMails()
	c.named = false
	return fmt.Sprint(c.id, " to ", stage)
}

// owed returns those whom an announcement must reach, of one stage or, for "", of all.
func (r *telling) outstanding(stage string) []*candidate {
	return slices.DeleteFunc(slices.Clone(r.people), func(c *candidate) bool {
		return !c.waits() || r.pending(c.notices[c.stage], c) || cmp.Or(stage, c.stage) != c.stage
	})
}

func (r *telling) mustHaveReached(people []*candidate) {
	r.judgeMails()
	for _, c := range people {
		if c.reachable && c.waits() {
			r.fail(c, "the announcement did not reach them")
		}
	}
}

func (r *telling) announce() string {
	outstanding := r.outstanding("")
	r.Announce(r.posting)
	r.mustHaveReached(outstanding)
	return ""
}

func (r *telling) schedule() string {
	outstanding, at := r.outstanding(""), r.Now().Add(36*time.Hour)
	id := r.Announce(r.posting, J{"send_at": at}).ID
	for _, c := range outstanding {
		c.notices[c.stage] = &scheduled{id, c.stage, at}
	}
	return id
}

func (r *telling) cancel() string {
	c := oneOf(r, r.people)
	m := c.notices[c.stage]
	if m == nil || !r.Now().Before(m.at) {
		return "nothing"
	}
	r.Do("POST /v1/messages/"+m.id+"/cancel", nil, nil)
	for _, c := range r.people {
		maps.DeleteFunc(c.notices, func(_ string, other *scheduled) bool { return other.id == m.id })
	}
	return m.id
}

// reject sends a template from the console's Announce button, to the rejected if it asks to whom.
func (r *telling) reject() string {
	outstanding := r.outstanding("rejected")
	if !slices.ContainsFunc(outstanding, func(c *candidate) bool { return c.email != "" }) {
		return "nobody"
	}
	admin(r.t, r.Stack).get("/console/postings/"+r.posting+"/messages").press("Announce", nil).
		press("Preview", url.Values{"what": {r.rejection}, "only_stage": {"rejected"}}).press("Send now", nil).is(http.StatusOK)
	r.mustHaveReached(outstanding)
	return ""
}

func (r *telling) invite(later bool) string {
	at := r.Now().Add(36 * time.Hour)
	request := J{
		"posting_id": r.posting, "filter": J{"stage": "interview", "interview": "none"}, "stage": "interview",
		"subject": "INVITATION", "body": "A", "reply_by": r.Now().Add(40 * time.Hour),
	}
	if later {
		request["send_at"] = at
	}
	id := r.Create("POST /v1/invitations", request)
	for _, c := range r.people {
		if later && c.stage == "interview" && !c.invited && c.booking == nil && !r.pending(c.invitation, c) {
			c.invitation = &scheduled{id, c.stage, at}
		}
	}
	return id
}

func (r *telling) book() string {
	c, slot := oneOf(r, r.people), r.LaySlots(r.posting, 1)[0]
	if c.stage != "interview" {
		return "nobody"
	}
	r.Do("PUT /v1/applicants/"+c.id+"/booking", J{"slot_id": slot}, nil)
	c.metSince = true
	return c.id
}

func (r *telling) changeSlot(cancel bool) string {
	c := oneOf(r, r.people)
	if c.booking == nil {
		return "nobody's"
	}
	route, body := "PATCH", any(J{"starts_at": r.Now().Add(stacktest.Day + time.Duration(len(r.done))*time.Minute)})
	if cancel {
		route, body = "DELETE", nil
	}
	route += " /v1/postings/" + r.posting + "/slots/" + c.booking.SlotID
	if r.Now().After(c.booking.EndsAt()) {
		r.Refused(http.StatusConflict, route, body)
		return "one that is over"
	}
	r.Do(route, body, nil)
	r.Settle()
	is := r.Applicant(c.id).Interviews
	if mayPick := len(is) > 0 && is[0].ReplyBy.After(r.Now().Add(stacktest.Day)); cancel && mayPick != (c.stage == "interview") {
		r.fail(c, "whether they may pick again is %v", mayPick)
	}
	return c.id
}

func (r *telling) phone() string {
	c := oneOf(r, r.people)
	if c.waits() {
		r.Do("PUT /v1/applicants/"+c.id+"/told/"+c.stage, nil, nil)
		c.told, c.metSince = c.stage, false
	} else if r.Now().Before(c.unnotifiedUntil) {
		r.Do("PUT /v1/applicants/"+c.id+"/booking/interview/told", nil, nil)
		c.unnotifiedUntil = time.Time{}
	}
	return c.id
}

func (r *telling) pass() string {
	due := slices.DeleteFunc(slices.Clone(r.people), func(c *candidate) bool {
		return !r.pending(c.notices[c.stage], c) || c.notices[c.stage].at.After(r.Now().Add(2*stacktest.Day))
	})
	r.Pass(2 * stacktest.Day)
	r.mustHaveReached(due)
	return ""
}

// judgeMails looks at each mail that has left since it last did.
func (r *telling) judgeMails() {
	mails := r.Sent("mail")
	for _, mail := range mails[r.read:] {
		c := r.people[slices.IndexFunc(r.people, func(c *candidate) bool { return c.email == mail.To })]
		if result, is := strings.CutPrefix(mail.Subject, "RESULT "); is {
			r.judgeResult(c, result)
		} else if mail.Subject == "INVITATION" && c.reachable {
			if c.invited || r.pending(c.invitation, c) || c.stage != "interview" {
				r.fail(c, "an invitation came twice, early, or in another stage")
			}
			c.invited, c.metSince = true, true
		}
	}
	r.read = len(mails)
}

func (r *telling) judgeResult(c *candidate, result string) {
	switch {
	case result != stageNames[c.language][c.stage] && (result != "no" || c.stage != "rejected"):
		r.fail(c, "they were told %q", result)
	case r.pending(c.notices[c.stage], c) && !c.named:
		r.fail(c, "a result came early")
	case c.told == c.stage && !c.waits():
		r.fail(c, "a result came twice")
	}
	if c.metSince = false; c.reachable {
		c.told = c.stage
	}
}

// judgeRecords compares what staff are shown with what has reached each person.
func (r *telling) judgeRecords() {
	for _, c := range r.people {
		var shown struct {
			Told, Unreachable bool
			Interviews        []struct {
				ReplyBy time.Time `json:"reply_by"`
				Booking *application.Appointment
			}
		}
		r.Do("GET /v1/applicants/"+c.id, nil, &shown)
		var booking *application.Appointment
		if c.invited = false; len(shown.Interviews) > 0 {
			booking, c.invited = shown.Interviews[0].Booking, !shown.Interviews[0].ReplyBy.IsZero()
		}
		if !c.reachable && !reflect.DeepEqual(booking, c.booking) {
			c.unnotifiedUntil = cmp.Or(booking, c.booking).EndsAt()
		}
		c.booking = booking
		listed := slices.ContainsFunc(r.Find("posting_id", r.posting, "told", "false"), func(s staff.Summary) bool { return s.ID == c.id })
		if shown.Told == c.waits() || listed != c.waits() {
			r.fail(c, "told is %t, and the list of those not told has them: %t", shown.Told, listed)
		}
		if shown.Unreachable != r.Now().Before(c.unnotifiedUntil) {
			r.fail(c, "unreachable is %t", shown.Unreachable)
		}
	}
}

var tellingSeeds = flag.Uint64("telling-seeds", 6, "how many random rounds TestNobodyIsToldEarlyTwiceOrWrongly plays")

func TestNobodyIsToldEarlyTwiceOrWrongly(t *testing.T) {
	t.Parallel()
	for seed := range *tellingSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r := newTelling(t, seed)
			steps := []struct {
				name   string
				weight int
				do     func() string
			}{
				{"move quietly", 8, func() string { return r.move(false) }},
				{"move with a notice", 2, func() string { return r.move(true) }},
				{"announce", 2, r.announce},
				{"schedule", 2, r.schedule},
				{"cancel", 1, r.cancel},
				{"reject by template", 2, r.reject},
				{"invite", 2, func() string { return r.invite(false) }},
				{"invite later", 2, func() string { return r.invite(true) }},
				{"book", 4, r.book},
				{"move a slot", 1, func() string { return r.changeSlot(false) }},
				{"cancel a slot", 2, func() string { return r.changeSlot(true) }},
				{"tell by phone", 1, r.phone},
				{"let two days pass", 2, r.pass},
			}
			var weighted []int
			for i, step := range steps {
				weighted = append(weighted, slices.Repeat([]int{i}, step.weight)...)
			}
			for range 70 {
				step := steps[oneOf(r, weighted)]
				r.done = append(r.done, step.name)
				detail := step.do()
				r.done[len(r.done)-1] += " " + detail
				r.judgeMails()
				r.judgeRecords()
			}
			r.AuditIsClean()
		})
	}
}
