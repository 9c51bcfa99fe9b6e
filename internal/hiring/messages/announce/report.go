package announce

import (
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Report is a message and its progress. It is running until its last mail has been sent, or failed.
type Report struct {
	bulk.Report
	Message        *Message
	Texts          []Sample      // of a preview, for a real recipient; of any other, with its placeholders
	Sent           int           // on either channel
	AlimTalks      int           // how many it has gone to by AlimTalk or, in a preview, would
	Waiting        int           // not sent yet; after a cancellation, only those that were already on their way
	Retrying       int           // dead letters, and AlimTalk, that may still go
	Delayed        int           // AlimTalk that waits for the next day's quota
	Quota          phrase.Phrase // explains Delayed or, in a preview, warns of a delay
	Unreachable    []bulk.Remark
	StayUnnotified int // in a preview that is not a notice: how many recipients still await their notice
	CancelledAt    time.Time
}

// Sample is the text that the applicants of one stage and language get.
type Sample struct {
	Stage       string `json:"stage"`
	Language    string `json:"language" enum:"ko,en"`
	Count       int    `json:"count,omitempty" doc:"In a preview."`
	ApplicantID string `json:"applicant_id,omitempty" doc:"In a preview: for whom it is filled in."`
	Text
}

// Cancellable reports whether any of the message could still be sent.
func (r *Report) Cancellable() bool {
	return r.State == job.Scheduled || r.State == job.Running || r.Retrying > 0 && r.State != job.Cancelled
}

// Get returns a message's words and progress, whom it skipped, and whom it did not reach.
func Get(ctx context.Context, actor access.Actor, id string) (*Report, error) {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return nil, err
	}
	r, err := report(ctx, auth, id)
	if err != nil || !r.DryRun && r.Message.Only == "" { // its texts then name no applicant, so there is nothing to log
		return r, err
	}
	return r, auth.LogReading(ctx, access.Listed, r.PostingID, r.Message.Only)
}

func report(ctx context.Context, auth access.Authorized, id string) (*Report, error) {
	m, work, err := Messages.Report(ctx, auth, id)
	if err != nil {
		return nil, err
	}
	r := &Report{Report: *work, Message: m}
	if r.Posting.Gone() {
		return r, nil
	} else if m.DryRun {
		return r, r.foresee(ctx, auth)
	}
	entry, err := table.Or(EntryItem(m.PostingID, id).Get(ctx, auth.DB))
	r.CancelledAt = entry.CancelledAt
	if err != nil {
		return nil, err
	}
	if err := r.follow(ctx, auth); err != nil {
		return nil, err
	}
	if r.State = m.state(entry); r.State == job.Done && r.Waiting > 0 {
		r.State = job.Running
	}
	return r, r.quote(ctx, auth)
}

func (m *Message) state(e Entry) job.State {
	switch {
	case !e.CancelledAt.IsZero():
		return job.Cancelled
	case m.State == job.Running && m.Cursor == 0 && !m.StartsAt.IsZero():
		return job.Scheduled
	}
	return m.State
}

func (r *Report) follow(ctx context.Context, auth access.Authorized) error {
	ids := r.IDs[:min(r.Cursor, len(r.IDs))]
	read := func(rowID func(applicantID, messageID string) string) ([]*outbox.Row, error) {
		item := func(companyID, id string) table.Item[outbox.Row] { return outbox.Item(companyID, rowID(id, r.ID)) }
		return table.GetReadable(ctx, auth.DB, table.Each(auth.CompanyID, ids, item))
	}
	mails, err := read(messages.NoticeID)
	alimTalks := make([]*outbox.Row, len(ids))
	if err == nil && (auth.AlimTalk.Notices || auth.AlimTalk.Interviews) {
		alimTalks, err = read(messages.AlimTalkID)
	}
	for i := 0; err == nil && i < len(ids); i++ {
		r.count(mails[i], alimTalks[i])
	}
	r.Quota = messages.QuotaNotice(r.Delayed)
	return err
}

// count adds one applicant's effects to the report. Either may be nil.
func (r *Report) count(mail, alimTalk *outbox.Row) {
	sentByAlimTalk := alimTalk != nil && (alimTalk.State == outbox.Done || alimTalk.Ticket.ID != "")
	if sentByAlimTalk {
		r.AlimTalks++
	} else if alimTalk != nil && !alimTalk.Finished() {
		r.Retrying++
		if messages.Delayed(alimTalk) && r.CancelledAt.IsZero() {
			r.Delayed++
		}
	}
	if sentByAlimTalk || messages.Reached(mail) {
		r.Sent++
	}
	switch {
	case mail == nil, mail.Reason.Code == CancelledReason.Code, messages.Reached(mail):
	case messages.Unreached(mail):
		r.Unreachable = append(r.Unreachable, bulk.Remark{ApplicantID: mail.Subject(), Reason: messages.WhyUnreached(mail)})
		if mail.State == outbox.Dead {
			r.Retrying++
		}
	case mail.State == outbox.Skipped:
		r.Skipped = append(r.Skipped, bulk.Remark{ApplicantID: mail.Subject(), Reason: mail.Reason})
	case r.CancelledAt.IsZero() || mail.State == outbox.Running:
		r.Waiting++
	}
}

func (r *Report) quote(ctx context.Context, auth access.Authorized) error {
	for _, run := range r.Seen {
		w, err := r.Message.wordsItem(r.PostingID, r.ID, run.Stage).Get(ctx, auth.DB)
		if err != nil {
			return err
		}
		for _, language := range []string{r.Posting.Language, phrase.Other(r.Posting.Language)} {
			if w != nil && (language == r.Posting.Language || w.forAnyone(language) != w.forAnyone(r.Posting.Language)) {
				r.Texts = append(r.Texts, Sample{Stage: run.Stage, Language: language, Text: textOf(w.forAnyone(language))})
			}
		}
	}
	return nil
}

// foresee fills in a preview: who cannot be reached, and a sample for the first reachable applicant of each stage and language.
func (r *Report) foresee(ctx context.Context, auth access.Authorized) error {
	summaries, err := table.GetReadable(ctx, auth.DB, table.Each(r.PostingID, r.IDs, search.SummaryItem))
	if err != nil {
		return err
	}
	var samples []Sample
	chosen := bulk.Selection{Seen: r.Seen}
	for place, s := range summaries {
		if s == nil || !chosen.Holds(place, s.Stage) {
			continue
		}
		if !r.Message.counts() && s.AwaitsNotice() {
			r.StayUnnotified++
		}
		if r.Message.sendsAlimTalkTo(auth.Env, s.Email, s.Phone) {
			r.AlimTalks++
		}
		if s.Email == "" {
			r.Unreachable = append(r.Unreachable, bulk.Remark{ApplicantID: s.ID, Reason: messages.NoAddressReason})
			continue
		}
		language := (&application.Applicant{Language: s.Language}).LanguageIn(r.Posting)
		i := slices.IndexFunc(samples, func(sample Sample) bool { return sample.Stage == s.Stage && sample.Language == language })
		if i < 0 {
			i, samples = len(samples), append(samples, Sample{Stage: s.Stage, Language: language, ApplicantID: s.ID})
		}
		samples[i].Count++
	}
	for _, sample := range samples {
		if sample.Text, err = r.Message.For(ctx, auth.DB, sample.Stage, sample.ApplicantID); err != nil && !messages.Skipped(err) {
			return err
		} else if err == nil {
			r.Texts = append(r.Texts, sample)
		}
	}
	r.Quota, err = messages.QuotaWarning(ctx, auth.DB, r.AlimTalks)
	return err
}

// For returns the message as one applicant gets it, with a placeholder for their link. Its error skips an effect.
func (m *Message) For(ctx context.Context, db *table.DB, stage, applicantID string) (text Text, err error) {
	var s application.Subject
	item := application.Item(hiring.CompanyOf(m.PostingID), applicantID)
	err = db.Update(ctx, func(tx *table.Tx) error {
		if s.Posting, s.Company, err = posting.WithCompany(ctx, tx, m.PostingID, item.Key); err != nil {
			return err
		} else if s.Applicant, err = item.Get(ctx, tx); err != nil {
			return err
		} else if s.Posting.Gone() || s.Applicant.Gone() {
			return hiring.Deleted()
		}
		template, blanks, err := m.Letter(ctx, tx, m.ID, stage, s)
		text = textOf(template.Fill(blanks))
		return err
	})
	return text, err
}
