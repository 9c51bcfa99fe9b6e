package transfer

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
)

// Fit says how well a question's answers fit the other posting.
type Fit string

const (
	Nowhere  Fit = "none"
	Partly   Fit = "partly"   // some answers may be refused there
	Reworded Fit = "reworded" // they go to a question with the same id and another label
)

// Unplaced is a question whose answers do not simply carry over.
type Unplaced struct {
	ID      string `json:"id" doc:"A question's id, or photo."`
	Label   string `json:"label"`
	Fit     Fit    `json:"fit" enum:"none,partly,reworded"`
	ToLabel string `json:"to_label,omitempty" doc:"Of the question that takes them, if one does."`
	Dropped int    `json:"dropped" doc:"How many applicants' answers have been left behind so far."`
}

// counterpart finds the question that asks the same in another posting: by its label, or else by its id. It never takes
// one that more people read, or that needs another consent.
func counterpart(q posting.Question, from, to *posting.Posting) (posting.Question, bool) {
	byLabel := func(other posting.Question) bool { return strings.EqualFold(other.Label, q.Label) }
	sameID := func(other posting.Question) bool { return other.ID == q.ID }
	both := func(other posting.Question) bool { return byLabel(other) && sameID(other) }
	sole := func(all []posting.Question) bool { return len(slices.DeleteFunc(slices.Clone(all), not(byLabel))) == 1 }
	i := slices.IndexFunc(to.Questions, both)
	if i < 0 && sole(to.Questions) && sole(from.Questions) {
		i = slices.IndexFunc(to.Questions, byLabel)
	} else if i < 0 {
		i = slices.IndexFunc(to.Questions, func(other posting.Question) bool { return sameID(other) && !asks(from, other.Label) })
	}
	if i < 0 {
		return posting.Question{}, false
	}
	other := to.Questions[i]
	wider := other.ForReviewers(to.Blind) && !q.ForReviewers(to.Blind)
	return other, other.Type == q.Type && other.IsSensitive() == q.IsSensitive() && !wider && (other.Private() || !q.Private())
}

func not(test func(posting.Question) bool) func(posting.Question) bool {
	return func(q posting.Question) bool { return !test(q) }
}

func asks(p *posting.Posting, label string) bool {
	return slices.ContainsFunc(p.Questions, func(q posting.Question) bool { return strings.EqualFold(q.Label, label) })
}

func unplaced(from, to *posting.Posting, dropped map[string]int) (all []Unplaced) {
	if from.Fields.Photo != posting.Off && to.Fields.Photo == posting.Off || dropped[photo] > 0 {
		all = append(all, Unplaced{ID: photo, Label: phrase.New("Photo").In(from.Language), Fit: Nowhere, Dropped: dropped[photo]})
	}
	for _, q := range slices.Concat(from.Questions, from.Removed) {
		other, placed := counterpart(q, from, to)
		line := Unplaced{ID: q.ID, Label: q.Label, ToLabel: other.Label, Dropped: dropped[q.ID]}
		switch {
		case !placed:
			line.Fit, line.ToLabel = Nowhere, ""
		case line.Dropped > 0, stricter(other, q):
			line.Fit = Partly
		case !strings.EqualFold(other.Label, q.Label):
			line.Fit = Reworded
		default:
			continue
		}
		all = append(all, line)
	}
	return all
}

// stricter reports whether a question may refuse an answer that another took.
func stricter(q, than posting.Question) bool {
	lacks := func(option string) bool { return !slices.Contains(q.Options, option) }
	return slices.ContainsFunc(than.Options, lacks) || q.MinLength > than.MinLength || q.Entries() < than.Entries() ||
		q.MaxLength > 0 && q.MaxLength < cmp.Or(than.MaxLength, posting.MaxLength) || q.ShowIf != nil && !q.ShowIf.Same(than.ShowIf) ||
		q.Type == posting.Group && !reflect.DeepEqual(q.Questions, than.Questions)
}

const photo = string(application.Photo)

// copyOf makes an applicant's application in another posting, and names what it leaves behind. What staff wrote of them
// stays behind too, but for the tags and the source.
func copyOf(a *application.Applicant, from, to *posting.Posting, stage string, now time.Time) (c *application.Applicant, dropped []string) {
	details := a.Details
	details.Answers = nil
	c = application.New(to.ID, details, application.Registered, now)
	if c.Stage = stage; stage != posting.FirstStage {
		c.TimeInStage = application.Skipped
	}
	c.Consent, c.Language, c.Channel, c.Referrer, c.Tags = a.Consent, a.LanguageIn(from), a.Channel, a.Referrer, a.Tags
	c.Transfer = application.Transfer{
		From: append(slices.Clone(a.Transfer.From), application.OriginKey(a.ID)), Agreed: agreedBy(a, from), Unannounced: true,
	}
	unheld := search.Summarize(a, from)
	unheld.HeldUntil = time.Time{}
	c.Transfer.KeptUntil = unheld.ErasureSchedule(from).Erased

	places, given := map[string]string{}, application.Answers{}
	for id, values := range a.Answers {
		if other, placed := counterpart(from.Answered(id), from, to); placed && given[other.ID] == nil {
			places[id], given[other.ID] = other.ID, values
		}
	}
	c.Answers = given.Fitting(to)
	for _, id := range slices.Sorted(maps.Keys(a.Answers)) {
		if c.Answers[places[id]] == nil {
			dropped, places[id] = append(dropped, id), ""
		}
	}
	if _, has := a.Files[application.Photo]; has && to.Fields.Photo == posting.Off {
		dropped = append(dropped, photo)
	}
	copyFiles(a, c, places, to.Fields.Photo != posting.Off, now)
	return c, dropped
}

func agreedBy(a *application.Applicant, p *posting.Posting) company.Retention {
	switch {
	case len(a.Transfer.From) > 0:
		return a.Transfer.Agreed
	case a.Consent != nil && a.Consent.Retention != company.Retention{}:
		return a.Consent.Retention
	}
	return p.Retention
}

// copyFiles gives the copy each accepted file that has a place there. A file that staff attached is for recruiters, since
// the other posting has another team.
func copyFiles(a, c *application.Applicant, places map[string]string, withPhoto bool, now time.Time) {
	c.Files = map[application.FileKind]application.File{}
	for _, slot := range append([]application.FileKind{application.Photo, application.Resume}, a.OtherSlots()...) {
		f := a.Files[slot]
		if f.Status != application.Ready || f.Question != "" && places[f.Question] == "" || slot == application.Photo && !withPhoto {
			continue
		}
		made := application.File{
			UploadID: ident.Secret(), Status: application.Processing, Filename: f.Filename, CopyOf: f.Object,
			Own: a.Sent(f), Question: places[f.Question],
		}
		if slot = slot.Kind(); !slot.Single() {
			slot, made.AddedAt, made.Private = slot.Slot(made.UploadID), now, f.Question == ""
		}
		c.Files[slot] = made
	}
}
