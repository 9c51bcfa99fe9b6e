package console

import (
	"slices"
	"strconv"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
)

// entry is an effect, or a line of the history, in plain words.
type entry struct {
	*outbox.Row // nil for a line
	At          time.Time
	By, Via     string
	Endpoint    string // of a webhook call
	Label       phrase.Phrase
	Status      phrase.Phrase
	Tone        string // good, warn, bad or none
	Letter      *history.Letter
	LetterID    string
	Files       []files.Enclosed // of the letter
	Reply       *conversation.Entry
	Note        string // an id
	Changes     []valueChange
	Doubled     bool // an attempt's outcome is unknown, so a message may have left twice
}

var (
	sent = []outbox.KindName{
		messages.Receipt.Name, messages.AlimTalk.Name, messages.Notice.Name, messages.FollowerMail.Name, webhook.Call.Name,
		messages.OldAddress.Name, messages.NewAddress.Name, messages.LostLink.Name, messages.FileRejected.Name,
		messages.NoticeAlimTalk.Name, announce.Mail.Name, announce.AlimTalk.Name, interview.Mail.Name, interview.AlimTalk.Name,
		offer.Mail.Name, offer.Reminder.Name, offer.ApproverMail.Name, conversation.AnswerMail.Name,
	}
	worthSeeing = append([]outbox.KindName{files.Process.Name}, sent...)
)

// timeline merges an applicant's history with its effects, newest first.
func (v visit) timeline(a *profile.Profile, lines []history.Line, people access.Directory, endpoints map[string]string) (entries []entry) {
	effects := v.effects(a, endpoints)
	slices.SortStableFunc(effects, func(x, y entry) int { return y.At.Compare(x.At) })
	for _, l := range slices.Backward(lines) {
		if i := slices.IndexFunc(effects, func(e entry) bool { return e.ID == l.Letter }); i >= 0 {
			effects[i].Letter, effects[i].LetterID, effects[i].By = l.Text, l.Letter, l.ByName
		}
	}
	for _, l := range slices.Backward(lines) {
		if slices.ContainsFunc(a.Effects, func(row *outbox.Row) bool { return row.ID == l.Letter }) {
			continue // its effect says more, for as long as that is kept
		}
		for ; len(effects) > 0 && !effects[0].At.Before(l.At); effects = effects[1:] {
			entries = append(entries, effects[0])
		}
		if l.By.Applicant {
			l.ByName = access.TheApplicant
		}
		if l.Type != history.Applied { // the page shows the application itself
			entries = append(entries, entry{
				At: l.At, By: l.ByName, Via: l.By.Via(), Label: v.wordHistory(l, a.Posting, people), Letter: l.Text,
				LetterID: l.Letter, Changes: v.valueChanges(l, a.Posting),
			})
		}
	}
	return append(entries, effects...)
}

// pageOfTimeline cuts a timeline that quotes so many long answers that no reply could hold it.
func (v visit) pageOfTimeline(entries []entry) (shown []entry, earlier string) {
	const maxBytes = page.MaxBytes / 8 // escaped for HTML they can be five times that, and the page has more
	first, _ := strconv.Atoi(v.Query("earlier"))
	first = min(max(first, 0), len(entries))
	for next, bytes := first, 0; next < len(entries); next++ {
		bytes += page.Size(entries[next].Changes) + page.Size(entries[next].Letter) + page.Size(entries[next].Reply)
		if bytes > maxBytes && next > first {
			return entries[first:next], v.Here("earlier", strconv.Itoa(next)) + "#timeline"
		}
	}
	return entries[first:], ""
}

// effects lists messages and files, and other effects only while they are failing.
func (v visit) effects(a *profile.Profile, endpoints map[string]string) (entries []entry) {
	for _, row := range slices.Backward(a.Effects) {
		if !slices.Contains(worthSeeing, row.Kind) && row.State != outbox.Retrying && row.State != outbox.Dead {
			continue
		}
		e := entry{Row: row, At: row.Since, Label: v.gate.Kinds().Of(row.Kind).Label, Endpoint: endpoints[webhook.EndpointOf(row)]}
		e.Status, e.Tone = status(row)
		if file, err := files.Process.Args(row); row.Kind == files.Process.Name && err == nil {
			e.Label = map[application.FileKind]phrase.Phrase{
				application.Photo: phrase.New("Photo"), application.Resume: phrase.New("Résumé"),
				application.Attachment: phrase.New("Attachment"), application.Enclosure: phrase.New("Attachment"),
				application.Received: phrase.New("Attachment"),
			}[file.Kind.Kind()]
			if slot, _ := a.SlotOf(file.UploadID); a.Files[slot].Status == application.Rejected {
				e.Status, e.Tone = phrase.New("Not accepted"), "bad"
			}
		}
		news, err := interview.Mail.Args(row)
		ofInterview := err == nil && (news.Occasion == interview.Tomorrow || news.Occasion == interview.Unpicked)
		if (ofInterview || row.Kind == offer.Reminder.Name) && (!row.Finished() && row.Begun == 0 || row.State == outbox.Skipped) {
			continue // a reminder is shown only once it is due
		} else if ofInterview {
			e.Label = phrase.New("Reminder about the interview")
		}
		unknown := func(a outbox.Attempt) bool { return a.Outcome == outcome.Unknown }
		e.Doubled = slices.Contains(sent, row.Kind) && slices.ContainsFunc(row.Attempts, unknown)
		entries = append(entries, e)
	}
	return entries
}

func status(row *outbox.Row) (words phrase.Phrase, tone string) {
	switch {
	case row.Delivery == outbox.Bounced:
		return phrase.New("Bounced"), "bad"
	case row.Delivery == outbox.Complained:
		return phrase.New("Reported as spam"), "bad"
	case row.Delivery == outbox.Delivered:
		return phrase.New("Delivered"), "good"
	case row.Ticket.ID != "":
		return phrase.New("Sent, and waiting for its result"), ""
	case row.State == outbox.Done && slices.Contains(sent, row.Kind):
		return phrase.New("Sent"), "good"
	case row.State == outbox.Done:
		return phrase.New("Done"), "good"
	case row.State == outbox.Skipped:
		return phrase.New("Skipped"), ""
	case row.State == outbox.Discarded:
		return phrase.New("Given up"), ""
	case row.NeedsPerson():
		return phrase.New("Failed"), "bad"
	case row.State == outbox.Dead, row.State == outbox.Retrying:
		return phrase.New("Being retried"), "warn"
	}
	return phrase.New("On its way"), ""
}
