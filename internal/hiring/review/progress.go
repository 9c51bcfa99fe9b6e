package review

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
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
	Stranded  int    `json:"stranded" doc:"Assigned and unfinished, but of a position that they no longer review. Assigning again replaces them."`
	Departed  bool   `json:"departed" doc:"They can no longer see the posting."`
}

func (p *Progress) Answered() int { return p.Submitted + p.Recused }

func (p *Progress) Total() int { return p.Answered() + p.Waiting }

// tally counts the assignments of a posting's applicants, in the order of the stages and then of the members' ids.
func tally(p *posting.Posting, applicants []*search.Summary) (all []*Progress) {
	scoring := search.ScoringOf(p)
	for _, stage := range p.Pipeline() {
		members := map[string]*Progress{}
		for _, s := range applicants {
			for _, assignment := range s.Reviews[stage.ID].Assignments {
				if members[assignment.Member] == nil {
					members[assignment.Member] = &Progress{MemberID: assignment.Member, Stage: stage.ID}
				}
				members[assignment.Member].count(assignment, p.Passed(s.Stage, stage.ID), p.Covers(assignment.Member, scoring.Position(s)))
			}
		}
		for _, id := range slices.Sorted(maps.Keys(members)) {
			all = append(all, members[id])
		}
	}
	return all
}

func (p *Progress) count(assignment application.Assignment, passed, sees bool) {
	if assignment.Assigned {
		p.Assigned++
	}
	switch {
	case assignment.Submitted():
		p.Submitted++
	case assignment.Recused:
		p.Recused++
	case !passed && !sees:
		p.Stranded++
	case !passed:
		p.Waiting++
	}
}

// ProgressOf returns the progress of every member who has reviewed in a posting, or was asked to.
func ProgressOf(ctx context.Context, actor access.Actor, find bulk.Finder, postingID string) ([]*Progress, error) {
	auth, err := actor.May(access.Assign, postingID)
	if err != nil {
		return nil, err
	}
	p, err := posting.Read(ctx, auth, auth.DB, postingID)
	if err != nil {
		return nil, err
	}
	everyone, findErr := find(ctx, actor, search.Filter{PostingID: postingID})
	team, teamErr := teamOf(ctx, auth, p)
	names, err := access.ReadDirectory(ctx, auth.DB, auth.CompanyID)
	all := tally(p, everyone.Summaries)
	for _, progress := range all {
		progress.Name, progress.Departed = names[progress.MemberID], team[progress.MemberID] == nil
	}
	return all, cmp.Or(findErr, teamErr, err)
}

// Reminder asks for a mail to the members who have reviews waiting in a stage.
type Reminder struct {
	Stage     string   `json:"stage"`
	Reviewers []string `json:"reviewers,omitempty" doc:"Members' ids. By default, all who are behind."`
}

// Remind enqueues the mails, and returns who gets one. key is the Idempotency-Key, or empty.
func Remind(ctx context.Context, actor access.Actor, find bulk.Finder, postingID string, r Reminder, key string) ([]string, error) {
	auth, err := actor.May(access.Assign, postingID)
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
	ids, err := auth.Once(Reminded.Name+"#"+postingID, key, r).Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		if len(behind) == 0 {
			return "", usererr.Conflict("nobody_behind", "Nobody has reviews waiting in that stage, so no reminder was sent.")
		}
		auth.LogChange(tx, postingID, access.Detail{Change: access.ReviewersMailed, Of: r.Stage})
		fits, err := tx.Fits(1, func() error {
			Reminded.Raise(tx, auth.Follows, Reminded.Event(auth.CompanyID, postingID, tx.Now()), messages.Shares{Stage: r.Stage, Counts: behind})
			return nil
		})
		if !fits {
			err = usererr.At("reviewers", "too_many", "Give at most %s.", 98)
		}
		return strings.Join(slices.Sorted(maps.Keys(behind)), " "), err
	})
	return strings.Fields(ids), err
}

// Share is a member's own work in one posting.
type Share struct {
	Posting *posting.Posting
	Waiting int
	Done    int // applicants whom they have reviewed in any stage, whatever the applicant's stage is now
}

func (s Share) Total() int { return s.Waiting + s.Done }

// Queue returns the actor's share of each posting that names them as a reviewer or its owner, or has work for them.
func Queue(ctx context.Context, actor access.Actor, find bulk.Finder) (shares []Share, err error) {
	me := actor.Who().MemberID
	postings, err := posting.All(ctx, actor)
	if err != nil {
		return nil, err
	} else if me == "" {
		return nil, access.ErrMemberRequired
	}
	everyone, err := find(ctx, actor, search.Filter{})
	withReviews := map[string][]*search.Summary{}
	for _, s := range everyone.Summaries {
		if len(s.Reviews) > 0 {
			withReviews[s.PostingID] = append(withReviews[s.PostingID], s)
		}
	}
	for _, p := range postings {
		share := Share{Posting: p}
		for _, s := range withReviews[p.ID] {
			if _, waits := s.Reviews.Due(p, s.Stage, me, application.Assignment.Open); waits {
				share.Waiting++
			}
			if s.Reviews.AnsweredBy(me) {
				share.Done++
			}
		}
		if share.Waiting > 0 || p.HasReviewer(me) || p.Owner == me {
			shares = append(shares, share)
		}
	}
	return shares, err
}
