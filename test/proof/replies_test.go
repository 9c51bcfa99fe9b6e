package proof

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"jiwon/internal/front/api/public"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

// arrival is a mail that SES took, by a text that no other has.
type arrival struct {
	text, applicantID string
	discarded         bool
}

// checkReplies finds each mail once: on its applicant's record, or else in the list. Only erasure and a person take one away.
func (w *world) checkReplies(f *findings, s state) {
	for _, a := range w.arrivals {
		filed, listed := 0, 0
		for _, item := range s.items {
			switch holds := strings.Contains(item.Text("doc"), a.text); {
			case holds && item.Text("type") == conversation.ReplyType.Name:
				filed++
				f.unless(item.Key().Owner() == a.applicantID, "G18", "%s is on the record of %s", a.text, item.Key().Owner())
			case holds && item.Text("type") == conversation.UnmatchedType.Name:
				listed++
			}
		}
		owner := s.live[a.applicantID]
		excused := a.discarded || a.applicantID != "" && (owner == nil || owner.PoolOnly())
		f.unless(filed <= 1 && (filed+listed > 0 || excused), "G18", "%s is filed %d times, and listed %d", a.text, filed, listed)
	}
	stored := stacktest.Values[conversation.Unmatched](w.Stack, s.items, conversation.UnmatchedType.Name)
	listings := stacktest.Values[conversation.Listing](w.Stack, s.items, conversation.ListingType.Name)
	for _, u := range stored {
		f.unless(slices.ContainsFunc(listings, func(l *conversation.Listing) bool { return l.ID == u.ID }), "G18", "%s is in no list", u.ID)
	}
}

// receive delivers a mail with a file some times: to an applicant's address or, without an id, to one that fits nobody.
func (w *world) receive(id string, times int) *arrival {
	a, mailbox := &arrival{text: "reply-" + ident.Short(), applicantID: id}, "jobs"
	if id != "" {
		stored, err := application.Item(w.ID, id).Get(w.T.Context(), w.DB)
		if w.Must(err); stored.Gone() {
			return a
		}
		mailbox = stored.Mailbox()
	}
	raw := stacktest.MailWithFile("someone@example.com", a.text, "a.txt", a.text)
	w.locked(func() { w.arrivals = append(w.arrivals, a) })
	for range times {
		w.Must(w.Receive(w.T.Context(), raw, mailbox+"@"+w.Parameters["ReplyDomain"]))
	}
	return a
}

func (w *world) answer(id string, fields ...J) {
	w.insist("POST /v1/applicants/"+id+"/conversation", stacktest.With(J{"body": "An answer"}, fields...), nil, http.StatusNotFound)
}

// checkSchedules holds that no interviewer's time is given twice. It may be proposed over the booking that it would replace.
func (w *world) checkSchedules(f *findings, s state) {
	heldFor := func(one *slot.Slot) (id string, booked bool) {
		for _, a := range s.live {
			if i := a.Interviews[one.Stage]; i.BookedSlot() == one.ID || i.Proposes(one.ID) {
				return a.ID, i.BookedSlot() == one.ID
			}
		}
		return "", false
	}
	var held []*slot.Slot
	for _, one := range stacktest.Values[slot.Slot](w.Stack, s.items, "slot") {
		if one.Private == nil || !one.Holds(w.Now()) {
			continue
		}
		id, booked := heldFor(one)
		f.unless(id != "", "G14", "the time of %s is held for nobody", one.ID)
		for _, other := range held {
			otherID, otherBooked := heldFor(other)
			overlaps := other.StartsAt.Before(one.EndsAt()) && one.StartsAt.Before(other.EndsAt()) &&
				slices.Equal(other.Interviewers, one.Interviewers)
			f.unless(!overlaps || id == otherID && booked != otherBooked, "G14", "the time of %s is given to %s and to %s", one.ID, id, otherID)
		}
		held = append(held, one)
	}
}

// schedule books an hour in the first stage or, if asked, proposes it and has it picked.
func (w *world) schedule(id string, hour int, proposes bool) {
	at := w.NextMonday(hour).AddDate(0, 1, 0)
	when := map[bool]J{false: {"starts_at": at}, true: {"propose": []time.Time{at, at.Add(time.Hour)}, "reply_by": at}}[proposes]
	var r staff.Slots
	plan := stacktest.With(stacktest.Interview(w.reviewers[0].MemberID), when, J{"stage": "applied"})
	if me := w.self(id); w.insist("POST /v1/applicants/"+id+"/interviews", plan, &r, refusals...) && proposes && len(r.Items) > 0 {
		w.insistAs(me.Company, me.Booking("PUT"), J{"slot_id": r.Items[0].ID}, nil, refusals...)
	}
}

var replyFlows = map[string]flow{
	"receive a reply twice, and answer it": func(w *world) func() {
		id := w.apply(0, false)
		return func() {
			w.receive(id, 2)
			w.linger()
			w.has(1, "applicant", `"unanswered"`)
			w.insist("PUT /v1/applicants/"+id+"/answered", nil, nil)
			w.answer(id, J{"attachments": []string{w.upload(application.Attachment, "map.pdf", pdf)}})
			w.recover()
			if len(w.LastMail(stacktest.Email(0)).Attachments) != 1 {
				w.T.Error("the answer did not leave with its file")
			}
		}
	},
	"receive a reply, and erase its applicant": func(w *world) func() {
		id := w.apply(0, false)
		return func() {
			a := w.receive(id, 1)
			w.Settle()
			w.recordArrivals()
			w.locked(func() { w.personal[id] = append(w.personal[id], a.text) })
			w.delete(id)
		}
	},
	"place one mail, and discard another": func(w *world) func() {
		id := w.apply(0, false)
		return func() {
			arrivals := []*arrival{w.receive("", 1), w.receive("", 1)}
			w.linger()
			var listed struct{ Items []staff.UnmatchedMail }
			w.insist("GET /v1/unmatched-mail", nil, &listed)
			for _, u := range listed.Items {
				if u.Text == arrivals[0].text {
					arrivals[0].applicantID = id
					w.insist("POST /v1/unmatched-mail/"+u.ID+"/place", J{"applicant_id": id}, nil, http.StatusNotFound)
				} else {
					arrivals[1].discarded = true
					w.insist("DELETE /v1/unmatched-mail/"+u.ID, nil, nil, http.StatusNotFound)
				}
			}
			w.has(1, conversation.ReplyType.Name, "")
			w.has(0, conversation.UnmatchedType.Name, "")
		}
	},
	"send a task, and hand in a file": func(w *world) func() {
		ids, task := []string{w.apply(0, false), w.apply(1, false)}, w.upload(application.Attachment, "task.pdf", pdf)
		return func() {
			w.insist("POST /v1/messages", J{
				"posting_id": w.posting, "ids": ids, "subject": "A", "body": "A", "attachments": []string{task},
				"asks": []J{{"id": "work", "label": "Work"}}, "reply_by": w.Now().AddDate(0, 1, 0),
			}, nil)
			w.linger()
			w.linger()
			var ticket public.Ticket
			me := w.self(ids[0])
			w.insistAs(me.Company, me.Route("POST")+"/uploads", J{"filename": "work.pdf", "size": len(pdf)}, &ticket)
			w.Must(client.Post(w.T.Context(), ticket, pdf))
			w.insistAs(me.Company, me.Route("POST")+"/replies", J{"files": J{"work": ticket.ID}}, nil)
			w.insist("DELETE /v1/applicants/"+ids[1]+"/asks/work", nil, nil)
			w.has(1, conversation.ReplyType.Name, "")
			w.has(0, "summary", `"owed"`)
		}
	},
	"propose around a calendar, and pick": func(w *world) func() {
		id := w.apply(0, false)
		w.addReviewers()
		route := " /v1/members/" + w.reviewers[0].MemberID + "/calendar"
		calendar := w.NewCalendar(w.reviewers[1].MemberID)
		return func() {
			w.insist("PUT"+route, J{"url": calendar.URL}, nil)
			w.schedule(id, 10, true)
			w.insist("DELETE"+route, nil, nil)
			w.has(1, "slot", `"holders"`)
			w.has(1, "slot", `"cancelled"`)
			w.has(1, slot.DiaryType.Name, "")
		}
	},
}

// recordArrivals waits until SES's notifications have become effects, which they do whatever fails once.
func (w *world) recordArrivals() {
	w.Eventually("the mail is on record", func() bool {
		return slices.ContainsFunc(w.Items(), func(item local.Item) bool {
			return strings.Contains(item.Text("doc"),
				kind(conversation.File.Spec))
		})
	})
}
