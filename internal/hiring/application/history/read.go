package history

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
)

// Line is one step, as it is shown.
type Line struct {
	Step
	At     time.Time
	By     access.Author
	ByName string
	Text   *Letter // of a message
}

// Of returns an applicant's history, oldest first.
func Of(ctx context.Context, actor access.Actor, id string) ([]Line, access.Directory, error) {
	auth, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return nil, nil, err
	}
	a, p, err := application.Read(ctx, auth, auth.DB, id)
	if err != nil {
		return nil, nil, err
	}
	if err := auth.LogReading(ctx, access.Viewed, p.ID, id); err != nil {
		return nil, nil, err
	}
	entries, err := Entries(auth.CompanyID, id).Collect(ctx, auth.DB)
	if err != nil {
		return nil, nil, err
	}
	names, err := access.ReadDirectory(ctx, auth.DB, auth.CompanyID)
	if err != nil {
		return nil, nil, err
	}
	var shown []Line
	for _, line := range withNewValues(lines(a, entries), a) {
		line.ByName = names.Of(line.By)
		if line.limitTo(a.Viewer(auth.Identity, p), p) {
			shown = append(shown, line)
		}
	}
	return shown, names, attachLetters(ctx, auth, shown)
}

// lines begins with the application itself, which has no entry.
func lines(a *application.Applicant, entries []*Entry) []Line {
	all := []Line{{Step: Step{Type: Applied}, At: a.AppliedAt}}
	for _, entry := range entries {
		if entry.Version > a.Version {
			break // it came after the applicant was read
		}
		for _, step := range entry.Steps {
			all = append(all, Line{Step: step, At: entry.At, By: entry.By})
		}
	}
	return all
}

// withNewValues gives each edit's changes their new values: those that the next edit replaced, or else the present ones.
func withNewValues(all []Line, now *application.Applicant) []Line {
	later := map[string][]string{}
	for _, line := range slices.Backward(all) {
		for i := 0; line.Type == Edited && i < len(line.Changes); i++ {
			change := &line.Changes[i]
			value, editedAgain := later[change.Field]
			if !editedAgain {
				value, _ = valueOf(now, change.Field)
			}
			change.To, later[change.Field] = value, change.From
		}
	}
	return all
}

// limitTo takes out of a line what a viewer may not see, and reports whether anything is left.
func (l *Line) limitTo(viewer application.Viewer, p *posting.Posting) bool {
	if !viewer.Sees("history.changes") {
		l.Changes = nil
	}
	about := len(l.Fields)
	l.Fields = slices.DeleteFunc(l.Fields, func(field string) bool {
		if id, isAnswer := strings.CutPrefix(field, "answers."); isAnswer {
			return !application.ReadsAnswer(viewer, p, id)
		}
		if id, isStaffField := strings.CutPrefix(field, "staff_fields."); isStaffField {
			return !application.ReadsField(viewer, p, id)
		}
		row := map[string]string{"profile_url": "Profile", "follow_up_on": "FollowUpOn"}[field]
		return !viewer.Sees(cmp.Or(row, strings.ToUpper(field[:1])+field[1:]))
	})
	if l.Type == Withdrew && !viewer.Sees("ErasureRequestedAt") {
		l.To = []string{"withdrew"}
	}
	return viewer.Sees("history."+string(l.Type)) && (about == 0 || len(l.Fields) > 0) && (!l.Private || !viewer.Reviews())
}

// ChangedSince returns what was changed after a version of an applicant, or after a time: stage, tags, and the
// [Step.Fields] of edits. Either limit may be zero, and is then ignored.
func ChangedSince(ctx context.Context, db *table.DB, companyID, id string, version int, at time.Time) (map[string]bool, error) {
	entries, err := Entries(companyID, id).Collect(ctx, db)
	changed := map[string]bool{}
	for _, entry := range entries {
		if (version == 0 || entry.Version <= version) && (at.IsZero() || entry.At.Before(at)) {
			continue
		}
		for _, step := range entry.Steps {
			changed[string(step.Type)] = true
			for _, field := range step.Fields {
				changed[field] = true
			}
		}
	}
	return changed, err
}
