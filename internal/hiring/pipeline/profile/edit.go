package profile

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/move"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Edit is a change to an applicant. A nil field is left as it is.
type Edit struct {
	Version     int    // that the editor saw; 0 skips the check
	ExpectStage string // that they saw; empty skips the check
	application.Patch
	application.SourcePatch
	Reason           *string // the id of one of the company's; empty clears it
	Language         *string
	Stage            *string
	Tags             *[]string           // all of them
	StaffFields      application.Answers // only those that change; an empty one is cleared
	ExpectFields     map[string]string   // the values that the editor saw, of any of those
	Position         *string             // empty gives them back the one that they chose
	ExpectPosition   *string             // that the editor saw
	Notify           bool                // of a change of stage
	CancelInterviews bool                // on a change of stage
}

// Update corrects an applicant or moves it. Search follows in the same commit.
func Update(ctx context.Context, actor access.Actor, id string, edit Edit) error {
	auth, err := actor.May(edit.needs(), "")
	if err != nil {
		return err
	}
	taker := &files.Taker{Bucket: auth.Bucket}
	return store.ChangeOne(ctx, auth, application.WasEdited, id, func(
		tx *table.Tx, commit *store.Commit, a *application.Applicant,
	) (*application.Applicant, error) {
		if edit.Version != 0 && edit.Version != a.SeenBy(auth.Identity, commit.Posting).Version {
			return nil, application.ErrStale
		} else if cmp.Or(edit.ExpectStage, a.Stage) != a.Stage {
			return nil, application.ErrMovedTo(commit.Posting.StageName(a.Stage))
		} else if err := edit.checkMove(auth, a, commit.Posting, tx.Now()); err != nil {
			return nil, err
		}
		var problems usererr.Fields
		var err error
		next := a.Next()
		next.Details, err = a.Corrected(a.With(edit.Patch), application.Staff, commit.Posting, commit.Company.Region)
		problems.Check("", err)
		attacher := store.Attacher{Taker: taker, Tx: tx, Posting: commit.Posting, At: tx.Now()}
		if err := attacher.Attach(ctx, next, a.Answers, nil, nil, &problems); err != nil {
			return nil, err
		} else if attacher.Taken() > 0 && len(a.EarlierSlots()) >= maxEarlier {
			return nil, errTooManyEarlier
		}
		problems.Check("", next.SetSource(edit.SourcePatch))
		if edit.Tags != nil {
			next.Tags, err = application.NormalTags(*edit.Tags)
			problems.Check("tags", err)
		}
		next.StaffFields, err = a.WithFields(commit.Posting, edit.StaffFields)
		problems.Check("staff_fields", err)
		if err := edit.checkSeen(a, next, commit.Posting); err != nil {
			return nil, err
		}
		if err := edit.setPosition(a, next, commit.Posting, &problems); err != nil {
			return nil, err
		}
		if language := normal.Given(edit.Language, a.LanguageIn(commit.Posting)); language != a.LanguageIn(commit.Posting) {
			next.Language = language
			if language != phrase.Korean && language != phrase.English {
				problems.Add("language", "unknown_value", "Choose one of: %s.", "ko, en")
			}
		}
		stage := normal.Given(edit.Stage, a.Stage)
		if _, known := commit.Posting.Stage(stage); !known {
			problems.Add("stage", "unknown_stage", "The posting has no such stage.")
		}
		if stage != a.Stage {
			next = next.Move(commit.Posting, application.Move{
				To: stage, Event: commit.Event.ID, At: tx.Now(), CancelInterviews: edit.CancelInterviews,
			})
			commit.Topic, commit.Notify = application.WasMoved, edit.Notify
			if edit.Notify {
				move.Notifying(tx, a.PostingID, commit.Event.ID, id)
			}
		}
		if problems.Check("", edit.setReason(a, next, commit.Cause)); unchanged(a, next) {
			next = nil
		}
		return next, problems.Err()
	})
}

// needs returns what a posting's owner may do if the edit is only a quiet move, and otherwise what a recruiter may.
func (e Edit) needs() access.Action {
	rest := e
	rest.Version, rest.ExpectStage, rest.Stage, rest.Reason = 0, "", nil, nil
	rest.Answers, rest.StaffFields = nil, nil
	if e.Stage != nil && len(e.Answers)+len(e.StaffFields) == 0 && reflect.ValueOf(rest).IsZero() {
		return access.Decide
	}
	return access.EditApplicants
}

// checkMove also keeps an owner who is no recruiter from hiring, from changing a final decision or a reason, and from
// learning of an offer.
func (e Edit) checkMove(auth access.Authorized, a *application.Applicant, p *posting.Posting, now time.Time) error {
	to := normal.Given(e.Stage, a.Stage)
	reserved := p.OutcomeOf(to) == posting.Hired || p.OutcomeOf(a.Stage) != posting.InProcess || to == a.Stage && e.Reason != nil ||
		errors.Is(a.MayMoveTo(p, to, now), application.ErrOpenOffer)
	switch {
	case reserved && auth.RoleIn(p.PostingTeam) == access.Reviewer:
		return usererr.Forbidden("recruiter_only", "Only a recruiter can make this decision. Please ask them.")
	case to == a.Stage:
		return nil
	}
	return a.MayMoveTo(p, to, now)
}

func (e Edit) setReason(a, next *application.Applicant, cause application.Cause) error {
	if normal.Given(e.Reason, next.Reason) == next.Reason {
		return nil
	}
	reason, err := cause.Company.ChosenReason(*e.Reason)
	ended := cause.Posting.OutcomeOf(next.Stage) == posting.NotHired || a.Withdrawn() || a.Reason != "" && next.Stage == a.Stage
	if !ended && reason.ID != "" {
		return application.ErrNeedlessReason
	}
	next.SetReason(reason)
	return err
}

func unchanged(a, next *application.Applicant) bool {
	return next.SaysAs(a) && slices.Equal(next.Tags, a.Tags) && next.Language == a.Language &&
		next.Stage == a.Stage && next.Reason == a.Reason && next.Channel == a.Channel && next.Sourcing == a.Sourcing &&
		next.Position == a.Position && slices.Equal(next.StaffFields, a.StaffFields)
}

// setPosition stores a position only if it is not the applicant's own choice. Its error refuses a stale edit.
func (e Edit) setPosition(a, next *application.Applicant, p *posting.Posting, problems *usererr.Fields) error {
	if e.Position == nil {
		return nil
	}
	name, err := normal.Line(*e.Position, 200)
	if err == nil && name != "" {
		err = p.CheckPosition(name)
	}
	if problems.Check("position", err); name == next.ChosenPosition(p) {
		name = ""
	}
	next.Position = name
	switch was := a.PositionIn(p); {
	case next.PositionIn(p) == was:
		return nil
	case normal.Given(e.ExpectPosition, was) != was:
		return application.ErrRepositioned(was)
	}
	return a.InRound()
}

// checkSeen refuses to replace a staff field's value that the editor has not seen.
func (e Edit) checkSeen(a, next *application.Applicant, p *posting.Posting) error {
	for _, id := range slices.Sorted(maps.Keys(e.ExpectFields)) {
		if now := a.StaffFields.Get(id); now != e.ExpectFields[id] && now != next.StaffFields.Get(id) {
			field, _ := p.StaffField(id)
			return usererr.Conflict("stale", "Someone else has changed “%s” to “%s” since you opened this. Save again to replace it.",
				field.Label, now)
		}
	}
	return nil
}
