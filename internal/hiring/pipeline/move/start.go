package move

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Request asks for a selection, or a whole stage, to be moved. It embeds no [bulk.Request], since
// a stored Idempotency-Key is tied to the order of these fields.
type Request struct {
	PostingID   string         `json:"posting_id" required:"false" doc:"Required, unless preview is given."`
	IDs         []string       `json:"ids,omitempty" doc:"Give these, or filter, or from_stage."`
	Filter      *search.Filter `json:"filter,omitempty"`
	FromStage   string         `json:"from_stage,omitempty"`
	ExpectStage string         `json:"expect_stage,omitempty" doc:"Whoever is no longer in this stage is left alone, and listed as skipped."`
	ToStage     string         `json:"to_stage" required:"false" doc:"Required, unless preview is given."`
	Notify      bool           `json:"notify,omitempty" doc:"Mail each the stage's notice."`
	DryRun      bool           `json:"dry_run,omitempty" doc:"Move nobody, and show the number and the message."`
	Preview     string         `json:"preview,omitempty" doc:"A dry run's id. It moves exactly those whom that counted and who are still where they were, once, and needs no other field but notify."`
	bulk.Narrowing
	Options

	Seen map[string]string `json:"-"` // an ExpectStage for each of the ids
}

// Options is what may also come with a preview.
type Options struct {
	IncludeUnreviewed bool   `json:"include_unreviewed,omitempty" doc:"Also take those whom a dry run leaves out, since nobody has reviewed them."`
	CancelInterviews  bool   `json:"cancel_interviews,omitempty" doc:"Cancel their coming interviews in other stages now, and tell them of that. A notice does so anyway."`
	Reason            string `json:"reason,omitempty" doc:"For a stage that means not hired: the id of one of the company's reasons."`
}

// Start selects the applicants, enqueues the move, and returns its id. key is the Idempotency-Key, or empty.
func Start(ctx context.Context, actor access.Actor, find bulk.Finder, r Request, key string) (string, error) {
	who := bulk.Request{
		PostingID: r.PostingID, Filter: r.Filter, ExpectStage: r.ExpectStage,
		DryRun: r.DryRun, Preview: r.Preview, Seen: r.Seen, Narrowing: r.Narrowing,
	}
	if len(r.IDs) > 0 || r.FromStage == "" {
		who.IDs = r.IDs
	}
	if r.FromStage != "" {
		who.Filter = &search.Filter{Stage: r.FromStage}
	}
	var readmits bulk.Why
	if r.IncludeUnreviewed {
		readmits = unreviewed
	}
	var everyone []*search.Summary // of the posting, for a dry run
	var survey func(*Move, []*search.Summary)
	var turnsDown bool
	if r.DryRun {
		survey = func(m *Move, all []*search.Summary) {
			everyone = all
			if turnsDown {
				m.reviewing = search.ReviewingOf(all)
			}
		}
	}
	id, err := Moves.Start(ctx, actor, bulk.Order[Move]{Request: who, Find: find, Key: key, Body: r,
		Repeated: r.sameAs, Readmits: readmits, Survey: survey,
		Keep: func(tx *table.Tx, m *Move, chosen *bulk.Selection) error {
			m.noteDoubts(everyone, chosen, tx.Now())
			return nil
		},
		Prepare: func(tx *table.Tx, p *posting.Posting, shown *Move) (*Move, error) {
			m := &Move{FromStage: r.FromStage, ToStage: r.ToStage}
			if shown == nil {
				if err := r.check(p); err != nil {
					return nil, err
				}
			} else if m = new(*shown); cmp.Or(r.ToStage, m.ToStage) != m.ToStage {
				return nil, bulk.ErrDiffers
			} else if stage, known := p.Stage(m.ToStage); !known {
				return nil, usererr.Conflict("stage_removed", "The stage %s was removed meanwhile.", stage.Name)
			}
			m.Notify, m.Interviews = r.Notify, 0
			m.Options = Options{m.IncludeUnreviewed || r.IncludeUnreviewed, m.CancelInterviews || r.CancelInterviews, cmp.Or(r.Reason, m.Reason)}
			turnsDown = p.OutcomeOf(m.ToStage) == posting.NotHired
			if turnsDown {
				m.turnsDownAt = tx.Now()
			}
			if err := m.checkReason(ctx, tx, p); err != nil {
				return nil, err
			}
			return m, m.checkWords(ctx, tx, p, r.DryRun)
		},
	})
	if r.FromStage != "" && errors.Is(err, bulk.ErrTooMany) {
		err = usererr.At("from_stage", "too_many", "One move takes at most %s applicants.", bulk.MaxSize)
	}
	return id, err
}

func (m *Move) checkReason(ctx context.Context, tx *table.Tx, p *posting.Posting) error {
	if m.Reason == "" {
		return nil
	} else if p.OutcomeOf(m.ToStage) != posting.NotHired {
		return application.ErrNeedlessReason
	}
	c, err := company.Item(hiring.CompanyOf(p.ID)).Get(ctx, tx)
	if err == nil {
		_, err = c.ChosenReason(m.Reason)
	}
	return err
}

// sameAs refuses a second confirmation of a preview whose options differ from the first.
func (r Request) sameAs(begun *Move) error {
	switch {
	case r.IncludeUnreviewed && !begun.IncludeUnreviewed, r.CancelInterviews && !begun.CancelInterviews,
		cmp.Or(r.Reason, begun.Reason) != begun.Reason:
		return usererr.Conflict("confirmed_before", "This move has been made already, in another way. See what was done.")
	case begun.Notify == r.Notify:
		return nil
	case begun.Notify:
		return usererr.Conflict("confirmed_before", "This move has been made already, and with the notice.")
	}
	return usererr.Conflict("confirmed_before", "This move has been made already, without mail, and none has been sent. To tell them, announce it from the posting's page.")
}

// noteDoubts records on a dry run who has no review, who has an interview, and whose result would differ from a
// duplicate's.
func (m *Move) noteDoubts(everyone []*search.Summary, chosen *bulk.Selection, now time.Time) {
	for why, ids := range chosen.Left {
		if m.DryRun && why.Is(unreviewed) {
			m.Unreviewed += len(ids)
		}
	}
	afterwards := map[string]*search.Summary{}
	for _, s := range everyone {
		afterwards[s.ID] = s
	}
	for _, s := range bulk.Among(everyone, chosen.IDs) {
		if m.reviewing.Overlooks(s, s.Stage) {
			m.Unreviewed++
		}
		if now.Before(s.BookedFor) {
			m.Interviews++
		}
		moved := *s
		moved.Stage = m.ToStage
		if moved.Verdict == application.Superseded {
			moved.Verdict = ""
		}
		afterwards[s.ID] = &moved
	}
	m.NoteConflicts(slices.Collect(maps.Values(afterwards)), chosen.IDs)
}

func (r Request) check(p *posting.Posting) error {
	var problems usererr.Fields
	if _, known := p.Stage(r.ToStage); !known {
		problems.Add("to_stage", "unknown_stage", "The posting has no such stage.")
	}
	switch _, known := p.Stage(r.FromStage); {
	case r.FromStage == "":
	case !known:
		problems.Add("from_stage", "unknown_stage", "The posting has no such stage.")
	case r.Filter != nil:
		problems.Add("from_stage", "ids_or_stage", "With a filter, give the stage in that.")
	case cmp.Or(r.ExpectStage, r.FromStage) != r.FromStage:
		problems.Add("expect_stage", "ids_or_stage", "Choose either some applicants or a whole stage.")
	}
	return problems.Err()
}
