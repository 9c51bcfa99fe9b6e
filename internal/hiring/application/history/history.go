// Package history records who did what to an applicant. An entry is written in the same transaction as its change.
package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

type Type string

// The sorts of change, with what From and To are in each.
const (
	Applied     Type = "applied"    // nothing; it is never stored
	Moved       Type = "stage"      // stages' ids
	Edited      Type = "edit"       // nothing: Fields says what, and Changes from which values
	Tagged      Type = "tags"       // the tags removed, and those added
	Filed       Type = "file"       // the kind of file removed, or added
	Assigned    Type = "assignment" // the ids of the members taken off, and put on
	Reviewed    Type = "review"     // the review's states; in To, reopened if a recruiter did that
	NoteEdited  Type = "note"       // "edited" or "deleted" in To
	Messaged    Type = "message"    // nothing: Letter names its text
	Scheduled   Type = "interview"  // in To: invited, booked, moved, cancelled, no_show, attended, checked_in or not_arrived
	Positioned  Type = "position"   // the positions that staff had set, and have now; empty for the applicant's own choice
	Offered     Type = "offer"      // in To: drafted, revised, or the state that it came into
	Explained   Type = "reason"     // reasons' ids
	Transferred Type = "transfer"   // in To: moved or copied
	Held        Type = "hold"       // in To: placed or ended
	Notified    Type = "told"       // by staff themselves; in To: stage, interview, position or undone
	Pooled      Type = "pool"       // in To: left
	Withdrew    Type = "withdrawal" // in To: withdrew, or erasure for that request
	Judged      Type = "duplicate"  // in To: the verdict, or stands
)

// Step is one thing that a change did.
type Step struct {
	Type    Type      `json:"type"`
	From    []string  `json:"from,omitempty"`
	To      []string  `json:"to,omitempty"`
	Stage   string    `json:"stage,omitempty"`   // of an assignment, a review or an interview
	Fields  []string  `json:"fields,omitempty"`  // as the applicant's PATCH names them
	For     time.Time `json:"for,omitzero"`      // of an interview: its time; of a hold: its end
	Version int       `json:"version,omitempty"` // of an offer
	Letter  string    `json:"letter,omitempty"`
	Member  string    `json:"member,omitempty"`  // whose review was reopened
	Private bool      `json:"private,omitempty"` // it is about a note or a file that only recruiters read
	Changes []Change  `json:"changes,omitempty"`
}

// Change is a value that was replaced (G15). An edit stores only the old value, since two could outgrow an item.
type Change struct {
	Field string   `json:"field"`
	From  []string `json:"from,omitempty"`
	To    []string `json:"to,omitempty"`
}

// valueOf returns the value of an edited field. An email address is not kept, since an old address may be a stranger's.
func valueOf(a *application.Applicant, field string) (value []string, kept bool) {
	if id, isAnswer := strings.CutPrefix(field, "answers."); isAnswer {
		return a.Answers[id], true
	}
	text, kept := plainValues(a)[field]
	if id, isStaffField := strings.CutPrefix(field, "staff_fields."); isStaffField {
		text, kept = a.StaffFields.Get(id), true
	}
	return some(text), kept
}

// some returns a list of one value, or none for "".
func some(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}

func plainValues(a *application.Applicant) map[string]string {
	return map[string]string{
		"name": a.Name, "phone": a.Phone, "profile_url": a.Profile, "channel": a.Channel, "referrer": a.Referrer, "follow_up_on": a.FollowUpOn,
	}
}

func offerSteps(was, is application.Offer) []Step {
	what := string(is.State)
	switch {
	case was.ID != is.ID:
		what = "drafted"
	case was.Version < is.Version:
		what = "revised"
	case was.State == is.State:
		return nil
	}
	return []Step{{Type: Offered, To: []string{what}, Version: is.Version}}
}

func edit(before *application.Applicant, fields []string) Step {
	step := Step{Type: Edited, Fields: fields}
	for _, field := range fields {
		if from, kept := valueOf(before, field); kept {
			step.Changes = append(step.Changes, Change{Field: field, From: from})
		}
	}
	return step
}

type Entry struct {
	At      time.Time     `json:"at"`
	By      access.Author `json:"by,omitzero"`
	Version int           `json:"version"` // the applicant's, after it
	Steps   []Step        `json:"steps"`
}

var EntryType = &table.Type[Entry]{Name: "history"}

// Entries is an applicant's history, oldest first.
func Entries(companyID, applicantID string) table.Range[Entry] {
	return table.In(EntryType, application.Partition(companyID, applicantID)).Prefixed("history#")
}

// Record writes an entry: what differs in the applicant, and any more steps. The transaction must write
// the applicant too. Entries sort by its version first, since two functions' clocks may disagree.
func Record(tx *table.Tx, by access.Author, c application.Change, more ...Step) {
	if c.Before == nil && c.After.Stage != posting.FirstStage { // imported into a later stage; the previous stage is unknown
		c.Before, by, more = c.After, access.Author{}, []Step{{Type: Moved, To: []string{c.After.Stage}}}
	}
	if c.Before == nil || c.After.Gone() || c.After.PoolOnly() != c.Before.PoolOnly() { // these changes erase the history
		return
	}
	steps, place := append(between(c.Before, c.After), more...), 1
	if c.After.Version != c.Before.Version {
		place = 0
	}
	if len(steps) > 0 {
		at := tx.Clock() // a transaction can begin before the one whose change it builds on
		sort := fmt.Sprintf("history#%06d#%d%s%06d%s", c.After.Version, place, ident.Moment(at), at.Nanosecond()%1e6, ident.New(tx.Now()))
		partition := application.Partition(hiring.CompanyOf(c.After.PostingID), c.After.ID)
		EntryType.At(partition, sort).Put(tx, &Entry{tx.Now(), by, c.After.Version, steps})
	}
}

func between(a, b *application.Applicant) (steps []Step) {
	differ := func(step Step, before, after []string) {
		if step.From, step.To = without(before, after), without(after, before); len(step.From)+len(step.To) > 0 {
			steps = append(steps, step)
		}
	}
	fields := changedFields(a, b)
	if a.Language != b.Language {
		fields = append(fields, "language")
	}
	if len(fields) > 0 {
		steps = append(steps, edit(a, fields))
	}
	differ(Step{Type: Tagged}, a.Tags, b.Tags)
	differ(Step{Type: Moved}, []string{a.Stage}, []string{b.Stage})
	differ(Step{Type: Positioned}, some(a.Position), some(b.Position))
	differ(Step{Type: Explained}, some(a.Reason), some(b.Reason))
	steps = append(steps, offerSteps(a.Offers.Last(), b.Offers.Last())...)
	steps = append(steps, fileSteps(a, b)...)
	if a.Duplicate != b.Duplicate && a.Stage == b.Stage {
		steps = append(steps, Step{Type: Judged, To: []string{cmp.Or(string(b.Duplicate), "stands")}})
	}
	reviewed := slices.AppendSeq(slices.Collect(maps.Keys(a.Reviews)), maps.Keys(b.Reviews))
	slices.Sort(reviewed)
	for _, stage := range slices.Compact(reviewed) {
		differ(Step{Type: Assigned, Stage: stage}, a.Reviews[stage].Assigned(), b.Reviews[stage].Assigned())
	}
	for _, stage := range b.Interviews.Stages() {
		if what := rescheduling(a.Interviews[stage], b.Interviews[stage]); what != "" {
			steps = append(steps, Step{Type: Scheduled, Stage: stage, To: []string{what}, For: b.Interviews[stage].StartsAt})
		}
	}
	return append(steps, retention(a, b)...)
}

func retention(a, b *application.Applicant) []Step {
	switch {
	case a.ErasureRequested() != b.ErasureRequested():
		return []Step{{Type: Withdrew, To: []string{"erasure"}}}
	case a.Withdrawn() != b.Withdrawn():
		return []Step{{Type: Withdrew, To: []string{"withdrew"}}}
	case !a.Pool.At.Equal(b.Pool.At):
		return []Step{{Type: Pooled, To: []string{"left"}}}
	case a.Hold.At.Equal(b.Hold.At):
		return nil
	case b.Hold.Until.IsZero():
		return []Step{{Type: Held, To: []string{"ended"}}}
	}
	return []Step{{Type: Held, To: []string{"placed"}, For: b.Hold.Until}}
}

func rescheduling(was, is application.Interview) string {
	switch rebooked := is.Sequence != was.Sequence; {
	case rebooked && !is.Booked:
		return "cancelled"
	case rebooked && was.Booked:
		return "moved"
	case rebooked:
		return "booked"
	case is.NoShow && !was.NoShow:
		return "no_show"
	case was.ArrivedAt.IsZero() && !is.ArrivedAt.IsZero():
		return "checked_in"
	case !was.ArrivedAt.IsZero() && is.ArrivedAt.IsZero():
		return "not_arrived"
	case was.NoShow && !is.NoShow:
		return "attended"
	case is.Invitation != was.Invitation && is.Invitation != "":
		return "invited"
	}
	return ""
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(one string) bool { return slices.Contains(others, one) })
}

func changedFields(a, b *application.Applicant) (fields []string) {
	changed, before := map[string]bool{"email": a.Email != b.Email}, plainValues(a)
	for field, value := range plainValues(b) {
		changed[field] = value != before[field]
	}
	for _, answers := range []application.Answers{a.Answers, b.Answers} {
		for id := range answers {
			changed["answers."+id] = !slices.Equal(a.Answers[id], b.Answers[id])
		}
	}
	for id := range slices.Concat(a.StaffFields, b.StaffFields).All() {
		changed["staff_fields."+id] = a.StaffFields.Get(id) != b.StaffFields.Get(id)
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(changed)), func(field string) bool { return !changed[field] })
}

// fileSteps has a step for each file that was added or, if none was, for each that was removed.
func fileSteps(a, b *application.Applicant) (steps []Step) {
	for slot, file := range b.Files {
		if _, had := a.SlotOf(file.UploadID); !had && !slot.OfMail() {
			steps = append(steps, Step{Type: Filed, To: []string{string(slot.Kind())}, Fields: answerOf(file), Private: file.Private})
		}
	}
	if len(steps) > 0 {
		return steps
	}
	for slot, file := range a.Files {
		if now, has := b.SlotOf(file.UploadID); !has || b.Files[now].Replaced() != file.Replaced() {
			private := file.Private || file.Replaced()
			steps = append(steps, Step{Type: Filed, From: []string{string(slot.Kind())}, Fields: answerOf(file), Private: private})
		}
	}
	return steps
}

func answerOf(f application.File) []string {
	if f.Question == "" {
		return nil
	}
	return []string{"answers." + f.Question}
}
