package application

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/hiring/posting"
)

// TimeInStage is how long an applicant has been in each stage that they have left, as "stage:seconds" with spaces
// between. It is text, since every row of a list has one.
type TimeInStage string

// Skipped is the time in stage of someone who was imported into a later stage.
const Skipped TimeInStage = posting.FirstStage + ":-1"

// Stays walks the stages, each once. A stay whose length is not known is negative.
func (t TimeInStage) Stays() iter.Seq2[string, time.Duration] {
	return func(yield func(string, time.Duration) bool) {
		for stay := range strings.FieldsSeq(string(t)) {
			stage, text, _ := strings.Cut(stay, ":")
			seconds, _ := strconv.Atoi(text) // With wrote it
			if !yield(stage, time.Duration(seconds)*time.Second) {
				return
			}
		}
	}
}

// With returns a copy with more time added to a stage.
func (t TimeInStage) With(stage string, more time.Duration) TimeInStage {
	more = max(0, more) // two functions' clocks may disagree
	for left, before := range t.Stays() {
		if left == stage {
			more += max(0, before)
		}
	}
	others := slices.DeleteFunc(strings.Fields(string(t)), func(stay string) bool { return strings.HasPrefix(stay, stage+":") })
	return TimeInStage(strings.Join(append(others, stage+":"+strconv.Itoa(int(more.Round(time.Second).Seconds()))), " "))
}

// left returns the applicant's time in stage if they leave their present stage at that time.
func (a *Applicant) left(at time.Time) TimeInStage {
	return a.TimeInStage.With(a.Stage, at.Sub(cmp.Or(a.StageSince, a.AppliedAt)))
}
