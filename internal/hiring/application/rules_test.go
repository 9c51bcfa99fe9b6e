package application

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/usererr/usererrtest"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func TestAnswersAreCheckedAgainstTheForm(t *testing.T) {
	p := &posting.Posting{Questions: []posting.Question{
		{ID: "drives", Type: posting.Choice, Options: []string{"yes", "no"}, Required: true},
		{ID: "car", Type: posting.Text, Required: true, MaxLength: 3, ShowIf: &posting.Condition{Question: "drives", Equals: "yes"}},
	}}
	yes, no := []string{"yes"}, []string{"no"}
	for name, c := range map[string]struct {
		by          Giver
		given, want Answers
		code        string
	}{
		"applicant leaves one out":     {Self, nil, nil, "answers.drives required"},
		"staff leave one out":          {Staff, nil, nil, ""},
		"no such option":               {Self, Answers{"drives": {"maybe"}}, nil, "answers.drives unknown_option"},
		"three characters":             {Self, Answers{"drives": yes, "car": {" 소나타 "}}, Answers{"drives": yes, "car": {"소나타"}}, ""},
		"four characters":              {Self, Answers{"drives": yes, "car": {"제네시스"}}, nil, "answers.car too_long"},
		"applicant answers the hidden": {Self, Answers{"drives": no, "car": {"Kia"}}, Answers{"drives": no}, ""},
		"staff answer the hidden":      {Staff, Answers{"drives": no, "car": {"Kia"}}, nil, "answers.car question_hidden"},
	} {
		got, err := Details{Name: "Kim", Email: "kim@example.com", Answers: c.given}.Normal(c.by, p, "KR")
		if usererrtest.Codes(err) != c.code || err == nil && !cmp.Equal(got.Answers, c.want) {
			t.Errorf("%s: got %v and %q, want %v and %q", name, got.Answers, usererrtest.Codes(err), c.want, c.code)
		}
	}
}

func TestEachViewerGetsOnlyTheirPartOfAnApplicant(t *testing.T) {
	questions := []posting.Question{{ID: "essay", Type: posting.LongText}, {ID: "health", Type: posting.Text, Sensitive: new(true)}}
	a := &Applicant{
		Codes: Codes{BlindCode: "CODE42"}, Tags: []string{"tag"}, Hold: Hold{Reason: "lawsuit"},
		Details: Details{Name: "Kim", Email: "email", Answers: Answers{"essay": {"essay"}, "health": {"health"}}},
	}
	for name, c := range map[string]struct {
		viewer Viewer
		want   string
	}{
		"admins":          {Admins, "Kim email essay health tag lawsuit"},
		"recruiters":      {Recruiters, "Kim email essay health tag"},
		"reviewers":       {Reviewers, "Kim email essay tag"},
		"blind reviewers": {BlindReviewers, "CODE42 essay"},
		"the applicant":   {TheApplicant, "Kim email essay health"},
		"the talent pool": {TalentPool, "Kim email essay"},
		"webhooks":        {Webhooks, "Kim email"},
	} {
		seen := a.For(c.viewer, &posting.Posting{Questions: questions})
		all := slices.Concat([]string{seen.Name, seen.Email}, seen.Answers["essay"], seen.Answers["health"], seen.Tags)
		if got := strings.Fields(strings.Join(append(all, seen.Hold.Reason), " ")); !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRejectionKeepsItsDateIfItIsMadeAgainWithinSevenDays(t *testing.T) {
	p := &posting.Posting{}
	undone := (&Applicant{Stage: "rejected", StageSince: march(1)}).Move(p, Move{To: "screening", At: march(3)})
	for name, c := range map[string]struct {
		move Move
		want time.Time
	}{
		"after seven days": {Move{To: "rejected", At: march(10)}, march(1)},
		"a second later":   {Move{To: "rejected", At: march(10).Add(time.Second)}, time.Time{}},
		"hired instead":    {Move{To: "hired", At: march(4)}, time.Time{}},
	} {
		if got := undone.Move(p, c.move).DecidedAt(); !got.Equal(c.want) {
			t.Errorf("%s: the earlier decision's date is %v, want %v", name, got, c.want)
		}
	}
}

func TestHoldProtectsFilesUntilItEndsAndAllowsCorrections(t *testing.T) {
	a := &Applicant{Hold: Hold{Until: march(10)}, Files: map[FileKind]File{Resume: {UploadID: "first", Status: Ready}}}
	remove := func(next *Applicant) { next.Drop(Resume) }
	for name, c := range map[string]struct {
		change func(*Applicant)
		now    time.Time
		want   error
	}{
		"removing":            {remove, march(10).Add(-time.Second), ErrHeld},
		"removing afterwards": {remove, march(10), nil},
		"replacing":           {func(next *Applicant) { next.Files[Resume.Slot("new")] = File{UploadID: "new"} }, march(1), ErrHeld},
		"attaching":           {func(next *Applicant) { next.Files[Attachment.Slot("new")] = File{UploadID: "new"} }, march(1), nil},
		"correcting":          {func(next *Applicant) { next.Name = "Kim" }, march(1), nil},
	} {
		next := a.Next()
		c.change(next)
		if err := a.Allows(next, c.now); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestReviewerSeesNoScoreBeforeSubmittingOrTheApplicantMovingOn(t *testing.T) {
	for name, c := range map[string]struct {
		mine  Assignment
		stage string
		score float64
		split bool
	}{
		"not yet submitted": {Assignment{Member: "me", Assigned: true}, "screening", 0, false},
		"recused":           {Assignment{Member: "me", Recused: true}, "screening", 0, false},
		"two points apart":  {Assignment{Member: "me", Score: 3}, "screening", 4, true},
		"less than two":     {Assignment{Member: "me", Score: 3.5}, "screening", 4.25, false},
		"moved on":          {Assignment{Member: "me", Assigned: true}, "interview", 5, false},
	} {
		reviews := ReviewsByStage{"screening": {Assignments: []Assignment{c.mine, {Member: "other", Score: 5}}}}
		got := reviews.SealedFor("me", &posting.Posting{}, c.stage)["screening"]
		if got.Score() != c.score || got.Split() != c.split {
			t.Errorf("%s: got %v and %t, want %v and %t", name, got.Score(), got.Split(), c.score, c.split)
		}
	}
}
