package portal

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func shownOnMarch5(a *application.Applicant) *Application {
	return show(a, &posting.Posting{Status: posting.Open, Language: "en"}, &company.Company{}, march(5))
}

func TestPortalRevealsNothingThatStaffDoQuietly(t *testing.T) {
	a := &application.Applicant{
		Stage: "interview", Details: application.Details{Name: "Kim"}, Source: application.Applied,
		Files:      map[application.FileKind]application.File{application.Resume: {UploadID: "resume"}},
		Interviews: application.Interviews{"interview": {Since: march(1), Invitation: "mail", ReplyBy: march(9)}},
	}
	for name, change := range map[string]func(*application.Applicant){
		"a rejection": func(a *application.Applicant) {
			*a = *a.Move(&posting.Posting{}, application.Move{To: "rejected", At: march(2)})
		},
		"a tag and a note": func(a *application.Applicant) { a.Tags, a.Notes = []string{"weak"}, 1 },
		"a hold":           func(a *application.Applicant) { a.Hold = application.Hold{Reason: "lawsuit", Until: march(30)} },
		"an attachment": func(a *application.Applicant) {
			a.Files[application.Attachment.Slot("reference")] = application.File{UploadID: "reference", AddedAt: march(2)}
		},
	} {
		next := a.Next()
		change(next)
		if diff := cmp.Diff(shownOnMarch5(a), shownOnMarch5(next), cmp.AllowUnexported(Interview{})); diff != "" {
			t.Errorf("%s shows (-before +after):\n%s", name, diff)
		}
	}
}

func TestPortalShowsTheLastNotifiedStageAndLocksAfterTheFirst(t *testing.T) {
	invited := application.Interviews{"interview": {Since: march(3), Invitation: "mail"}}
	for name, c := range map[string]struct {
		notified   string
		interviews application.Interviews
		want       string
		locked     bool
	}{
		"not notified":           {"", nil, "", false},
		"of the first stage":     {"applied", nil, "applied", false},
		"rejected":               {"rejected", nil, "rejected", true},
		"rejected, then invited": {"rejected", invited, "", true},
	} {
		notified := application.Notified{Stage: c.notified, At: march(2)}
		app, got := shownOnMarch5(&application.Applicant{Stage: "offer", Notified: notified, Interviews: c.interviews}), ""
		if app.Notified != nil {
			got = app.Notified.ID
		}
		if got != c.want || app.Locked != c.locked {
			t.Errorf("%s: got %q and locked %t, want %q and %t", name, got, app.Locked, c.want, c.locked)
		}
	}
}

func TestInterviewCanBeChangedUntilTheReplyDateOrItsStart(t *testing.T) {
	for name, c := range map[string]struct {
		replyBy, starts time.Time
		want            bool
	}{
		"just before both":  {march(5).Add(time.Second), march(5).Add(time.Second), true},
		"at the reply date": {march(5), march(9), false},
		"as it starts":      {march(9), march(5), false},
	} {
		i := application.Interview{Since: march(1), ReplyBy: c.replyBy}.At(application.Appointment{StartsAt: c.starts})
		if got := shownOnMarch5((&application.Applicant{}).WithInterview("interview", i)).Interview.Open; got != c.want {
			t.Errorf("%s: open is %t, want %t", name, got, c.want)
		}
	}
}
