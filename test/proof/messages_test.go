package proof

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sesv2"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
)

// addSlots must come before any disturbance. They are in the first stage, where everyone starts.
func (w *world) addSlots(interviewers ...string) {
	var terms []J
	for n := range 3 {
		terms = append(
			terms,
			J{"starts_at": w.Now().Add(time.Duration(100+n) * time.Hour), "minutes": 30, "capacity": 2, "interviewers": interviewers},
		)
	}
	w.Do("POST /v1/postings/"+w.posting+"/slots", J{"stage": "applied", "slots": terms}, nil)
	for _, s := range w.Slots(w.posting) {
		w.slots = append(w.slots, s.ID)
	}
}

func (w *world) announce() { w.onMatches("POST /v1/messages", J{"told": false}, J{"notice": true}) }

func (w *world) write(id string) {
	secret := "letter-" + ident.Short()
	w.locked(func() { w.personal[id], w.letters[secret] = append(w.personal[id], secret), id })
	w.insist(
		"POST /v1/messages",
		J{"posting_id": w.posting, "ids": []string{id}, "subject": "A", "body": secret + " {{link}}"},
		nil,
		http.StatusUnprocessableEntity,
	)
}

// cancel stops a message before its time.
func (w *world) cancel(id string) {
	var m api.Created
	if w.insist(
		"POST /v1/messages",
		J{"posting_id": w.posting, "ids": []string{id}, "subject": "A", "body": "A", "send_at": w.Now().Add(time.Hour)},
		&m,
		http.StatusUnprocessableEntity,
	) {
		w.insist("POST /v1/messages/"+m.ID+"/cancel", nil, nil)
		w.locked(func() { w.stopped = append(w.stopped, m.ID) })
	}
}

// checkLetter sees each mail as it leaves.
func (w *world) checkLetter(in *sesv2.SendEmailInput) {
	if in.Content.Simple != nil {
		w.offers.mailed = append(w.offers.mailed, termsText.FindAllString(*in.Content.Simple.Body.Text.Data, -1)...)
		first, _, _ := strings.Cut(*in.Content.Simple.Body.Text.Data, " ")
		w.seen.unless(
			w.letters[first] == "" || w.letters[first] == outbox.Owner(*in.EmailTags[1].Value),
			"G13",
			"a text went to someone whom it was not for",
		)
	}
}

// invite names one, since a filter's calls on top of an invitation's would hardly ever all get through the chaos.
func (w *world) invite(id string) {
	w.insist(
		"POST /v1/invitations",
		J{"posting_id": w.posting, "ids": []string{id}, "stage": "applied", "reply_by": w.Now().Add(90 * time.Hour)},
		nil,
		http.StatusUnprocessableEntity,
	)
}

// book takes a seat as the applicant, or for slot -1 gives it up.
func (w *world) book(id string, slot int) {
	if me := w.self(id); slot < 0 {
		w.insistAs(me.Company, me.Booking("DELETE"), nil, nil, http.StatusNotFound, http.StatusConflict)
	} else {
		w.insistAs(me.Company, me.Booking("PUT"), J{"slot_id": w.slots[slot]}, nil, http.StatusNotFound, http.StatusConflict)
	}
}

func (w *world) checkSeats(f *findings, s state) {
	seats := map[string][]string{}
	for _, sl := range stacktest.Values[slot.Slot](w.Stack, s.items, "slot") {
		f.unless(len(sl.Holders) <= sl.Capacity, "G14", "slot %s has %d holders", sl.ID, len(sl.Holders))
		for _, id := range sl.Holders {
			seats[id] = append(seats[id], sl.ID)
			f.unless(s.live[id] != nil, "G14", "%s is gone, and holds a seat", id)
		}
	}
	for id, a := range s.live {
		i := a.Interviews["applied"]
		f.unless(
			!i.Booked && len(seats[id]) == 0 || i.Booked && slices.Equal(seats[id], []string{i.SlotID}),
			"G14",
			"%s has booked %q, and holds %v",
			id,
			i.BookedSlot(),
			seats[id],
		)
	}
}

// checkTold holds who counts as told, and each history's messages, against what really left.
func (w *world) checkNotified(f *findings, s state) {
	letters := map[string]int{}
	for _, row := range s.rows {
		f.unless(w.sends[row.ID] == 0 || !slices.Contains(w.stopped, row.Event.ID), "G13", "%s left after its message was cancelled", row.ID)
		if slices.Contains([]outbox.KindName{announce.Mail.Name, messages.Notice.Name, offer.Mail.Name, conversation.AnswerMail.Name},
			row.Kind) && row.State == outbox.Done {
			letters[row.Subject()]++
			f.unless(w.sends[row.ID] > 0, "G4", "%s %s is done, but was never sent", row.Kind, row.ID)
		}
	}
	recorded := map[string]int{}
	for _, item := range s.items {
		if item.Text("type") == history.EntryType.Name &&
			stacktest.Values[history.Entry](w.Stack, []local.Item{item}, history.EntryType.Name)[0].Steps[0].Type == history.Messaged {
			recorded[item.Key().Owner()]++
		}
	}
	for id, a := range s.live {
		f.unless(recorded[id] == letters[id], "G13", "the history of %s has %d of %d messages", id, recorded[id], letters[id])
		f.unless(
			a.NoticeState() != application.NoticeGiven || a.NotifiedByHand() || a.Offers.Last().State == application.Accepted ||
				slices.ContainsFunc(a.Notified.By, func(effect string) bool { return w.sends[effect] > 0 }),
			"G13",
			"%s counts as told, but nothing left",
			id,
		)
	}
}
