package effect

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/applicant"
	"jiwon/internal/company"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/posting"
)

// Event is something that happened and owes effects.
type Event struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	CompanyID string    `json:"company"`
	PostingID string    `json:"posting,omitempty"`
	At        time.Time `json:"at"`
}

// NewEvent makes an event of a company. The posting's id may be empty.
func NewEvent(name, companyID, postingID string, now time.Time) Event {
	return Event{ID: ident.New(now), Name: name, CompanyID: companyID, PostingID: postingID, At: now}
}

// Cause is an event that changes applicants, with what decides its effects.
type Cause struct {
	Event
	Company  *company.Company
	Posting  *posting.Posting
	Notify   bool // the applicants are to be told
	AlimTalk bool // the stack can send AlimTalk
	Bulk     bool // it is one chunk of many applicants
}

// Change is one applicant before and after an event. Before is nil for a new one,
// and After is a tombstone for a deleted one.
type Change struct{ Before, After *applicant.Applicant }

// MaxChunk is how many applicants one effect may be about. Marking duplicates takes
// up to ten actions for each, and a transaction holds a hundred.
const MaxChunk = 9

// Plan returns the rows of one kind that a chunk of changes owes.
type Plan func(Kind, Cause, []Change) []*Row

// Owed returns every effect that a chunk of changes owes.
func Owed(cause Cause, changes []Change) []*Row {
	var rows []*Row
	for _, spec := range Kinds() {
		if spec.Plan != nil {
			rows = append(rows, spec.Plan(spec.Kind, cause, changes)...)
		}
	}
	for _, row := range rows {
		if queue, ok := bulkQueues[row.Queue]; ok && cause.Bulk {
			row.Queue = queue
		}
	}
	return rows
}

func receiptByMail(cause Cause, c Change) bool {
	return c.Before == nil && cause.Notify && c.After.Email != ""
}

func receiptByAlimTalk(cause Cause, c Change) bool {
	return c.Before == nil && cause.Notify && cause.AlimTalk && normal.KoreanMobile(c.After.Phone)
}

// Followers hear of a batch once, at its end.
func followed(cause Cause, c Change) bool {
	return c.Before == nil && !cause.Bulk && len(cause.Posting.Followers) > 0
}

func watched(cause Cause, _ Change) bool { return cause.Company.Webhooks > 0 }

func deleted(_ Cause, c Change) bool { return c.After.Gone() }

// each plans one row for every change that is wanted.
func each(wanted func(Cause, Change) bool) Plan {
	return func(kind Kind, cause Cause, changes []Change) (rows []*Row) {
		for _, c := range changes {
			if wanted(cause, c) {
				rows = append(rows, New(kind, cause.Event, nil, c.After.ID))
			}
		}
		return rows
	}
}

// together plans one row for all the changes that are wanted.
func together(wanted func(Cause, Change) bool) Plan {
	return func(kind Kind, cause Cause, changes []Change) []*Row {
		var ids []string
		for _, c := range changes {
			if wanted(cause, c) {
				ids = append(ids, c.After.ID)
			}
		}
		if len(ids) == 0 {
			return nil
		}
		return []*Row{New(kind, cause.Event, nil, ids...)}
	}
}

// NoticeID is the id of the notice that an event owes an applicant.
func NoticeID(applicantID, eventID string) string { return applicantID + "-" + eventID }

func notices(kind Kind, cause Cause, changes []Change) []*Row {
	rows := each(func(cause Cause, c Change) bool {
		return cause.Notify && c.Before != nil && !c.After.Gone() && c.Before.Stage != c.After.Stage
	})(kind, cause, changes)
	for _, row := range rows {
		row.ID = NoticeID(row.ApplicantID(), cause.ID)
	}
	return rows
}

// rematch gives each applicant's former match keys as the argument of its id.
func rematch(kind Kind, cause Cause, changes []Change) []*Row {
	former := Args{}
	rows := together(func(_ Cause, c Change) bool {
		before := c.Before.MatchKeys()
		if len(before) > 0 {
			former[c.After.ID] = strings.Join(slices.Sorted(maps.Keys(before)), " ")
		}
		return !maps.Equal(before, c.After.MatchKeys())
	})(kind, cause, changes)
	for _, row := range rows {
		row.Args = former
	}
	return rows
}

// recount gives each stage's change in size as the argument of its id.
func recount(kind Kind, cause Cause, changes []Change) []*Row {
	deltas := Args{}
	add := func(a *applicant.Applicant, n int) {
		if !a.Gone() {
			deltas[a.Stage] = strconv.Itoa(deltas.Int(a.Stage) + n)
		}
	}
	rows := together(func(_ Cause, c Change) bool {
		add(c.Before, -1)
		add(c.After, +1)
		return c.Before == nil || c.Before.Stage != c.After.Stage
	})(kind, cause, changes)
	for _, row := range rows {
		row.Args = deltas
	}
	return rows
}

func files(kind Kind, cause Cause, changes []Change) (rows []*Row) {
	for _, c := range changes {
		if c.Before != nil {
			continue
		}
		for fileKind, file := range c.After.Files {
			rows = append(rows, New(kind, cause.Event, Args{"file": string(fileKind), "upload": file.UploadID}, c.After.ID))
		}
	}
	return rows
}
