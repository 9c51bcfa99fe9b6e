package review

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/message"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/selection"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Progress is how far one member has come in one stage of a posting.
type Progress struct {
	MemberID  string `json:"member_id"`
	Name      string `json:"name"`
	Stage     string `json:"stage"`
	Assigned  int    `json:"assigned"`
	Submitted int    `json:"submitted" doc:"Also those that they were not asked for."`
	Recused   int    `json:"recused"`
	Waiting   int    `json:"waiting" doc:"Assigned and unfinished, without those who have passed the stage."`
	Departed  bool   `json:"departed" doc:"They can no longer see the posting."`
}

// Answered is how many the member has dealt with.
func (p *Progress) Answered() int { return p.Submitted + p.Recused }

// Total adds those that wait.
func (p *Progress) Total() int { return p.Answered() + p.Waiting }

// tally counts the seats of a posting's applicants, in the order of the stages and then of the members' ids.
func tally(p *posting.Posting, applicants []*catalog.Summary) (all []*Progress) {
	for _, stage := range p.Pipeline() {
		members := map[string]*Progress{}
		for _, s := range applicants {
			for _, seat := range s.Panels[stage.ID].Seats {
				if members[seat.Member] == nil {
					members[seat.Member] = &Progress{MemberID: seat.Member, Stage: stage.ID}
				}
				members[seat.Member].count(seat, p.Passed(s.Stage, stage.ID))
			}
		}
		for _, id := range slices.Sorted(maps.Keys(members)) {
			all = append(all, members[id])
		}
	}
	return all
}

func (p *Progress) count(seat applicant.Seat, passed bool) {
	if seat.Assigned {
		p.Assigned++
	}
	switch {
	case seat.Submitted():
		p.Submitted++
	case seat.Recused:
		p.Recused++
	case !passed:
		p.Waiting++
	}
}

// ProgressOf returns that of each who has reviewed in a posting, or was asked to.
func ProgressOf(ctx context.Context, actor access.Actor, find selection.Finder, postingID string) ([]*Progress, error) {
	d, err := actor.May(access.Assign, postingID)
	if err != nil {
		return nil, err
	}
	p, err := posting.Read(ctx, d, d.DB, postingID)
	if err != nil {
		return nil, err
	}
	everyone, findErr := find(ctx, actor, catalog.Filter{PostingID: postingID})
	team, teamErr := teamOf(ctx, d, p)
	names, err := access.ReadDirectory(ctx, d.DB, d.CompanyID)
	all := tally(p, everyone.Summaries)
	for _, progress := range all {
		progress.Name, progress.Departed = names[progress.MemberID], team[progress.MemberID] == nil
	}
	return all, cmp.Or(findErr, teamErr, err)
}

// Reminder asks for a mail to those who have reviews waiting in a stage.
type Reminder struct {
	Stage     string   `json:"stage"`
	Reviewers []string `json:"reviewers,omitempty" doc:"Members' ids. By default, all who are behind."`
}

// Remind owes the mails, and returns who gets one. key is the Idempotency-Key, or empty.
func Remind(ctx context.Context, actor access.Actor, find selection.Finder, postingID string, r Reminder, key string) ([]string, error) {
	d, err := actor.May(access.Assign, postingID)
	if err != nil {
		return nil, err
	}
	all, err := ProgressOf(ctx, actor, find, postingID)
	if err != nil {
		return nil, err
	}
	behind := map[string]int{}
	for _, p := range all {
		if p.Stage == r.Stage && p.Waiting > 0 && !p.Departed && (len(r.Reviewers) == 0 || slices.Contains(r.Reviewers, p.MemberID)) {
			behind[p.MemberID] = p.Waiting
		}
	}
	ids, err := d.Once(Reminded.Name+"#"+postingID, key, r).Create(ctx, d.DB, func(tx *table.Tx) (string, error) {
		if len(behind) == 0 {
			return "", refusal.Conflict("nobody_behind", "Nobody has reviews waiting in that stage, so no reminder was sent.")
		}
		d.LogChange(tx, postingID, access.Detail{Change: access.ReviewersMailed, Of: r.Stage})
		fits, err := tx.Fits(1, func() error {
			Reminded.Raise(tx, d.Follows, Reminded.Event(d.CompanyID, postingID, tx.Now()), message.Shares{Stage: r.Stage, Counts: behind})
			return nil
		})
		if !fits {
			err = refusal.At("reviewers", "too_many", "Give at most %s.", 98)
		}
		return strings.Join(slices.Sorted(maps.Keys(behind)), " "), err
	})
	return strings.Fields(ids), err
}

// Share is a member's own work in one posting.
type Share struct {
	Posting *posting.Posting
	Waiting int
	Done    int // applicants whom they have reviewed in any stage, wherever those are now
}

// Total is all of it.
func (s Share) Total() int { return s.Waiting + s.Done }

// Queue returns the actor's share of each posting that names them as a reviewer, or has work for them.
func Queue(ctx context.Context, actor access.Actor, find selection.Finder) (shares []Share, err error) {
	me := actor.Who().MemberID
	postings, err := posting.All(ctx, actor)
	if err != nil {
		return nil, err
	} else if me == "" {
		return nil, access.ErrMemberRequired
	}
	everyone, err := find(ctx, actor, catalog.Filter{})
	seated := map[string][]*catalog.Summary{}
	for _, s := range everyone.Summaries {
		if len(s.Panels) > 0 {
			seated[s.PostingID] = append(seated[s.PostingID], s)
		}
	}
	for _, p := range postings {
		share := Share{Posting: p}
		for _, s := range seated[p.ID] {
			if _, waits := s.Panels.Due(p, s.Stage, me, applicant.Seat.Open); waits {
				share.Waiting++
			}
			if s.Panels.AnsweredBy(me) {
				share.Done++
			}
		}
		if share.Waiting > 0 || slices.Contains(p.Reviewers, me) {
			shares = append(shares, share)
		}
	}
	return shares, err
}
