package console

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/screening"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// whileOpen shows a form that adds applicants only if the posting takes any. One that was
// filled in meanwhile is shown all the same, to keep what it holds.
func (v visit) whileOpen(name string, title phrase.Phrase, o opening) error {
	if !o.Accepting && !v.Posted() {
		name = "closed"
	}
	return v.show(name, title, postingPart{Posting: o})
}

func addForm(v visit, o opening) error { return v.whileOpen("add", phrase.New("Add an applicant"), o) }

func addApplicant(v visit, o opening) error {
	ids, err := intake.Register(v.ctx, v.actor, intake.Registration{
		PostingID: o.ID, Candidates: []intake.Candidate{v.Candidate(o.Posting)}, Notify: v.Checked("notify"), Key: v.Form.Get("key"),
	})
	if err == nil {
		return v.done("/applicants/"+ids[0]+"?posting_id="+o.ID, saved)
	}
	if refused := refusal.As(err); refused != nil {
		for i, f := range refused.Fields {
			refused.Fields[i].Location = strings.TrimPrefix(f.Location, "applicants[0].")
		}
	}
	return v.retry(err, with(addForm, o))
}

func (v visit) applicantFields(a *screening.Profile) ([]field, url.Values) {
	fields := []field{v.field("name", phrase.New("Name")), v.field("email", phrase.New("Email")), v.field("phone", phrase.New("Phone"))}
	stored := url.Values{"name": {a.Name}, "email": {a.Email}, "phone": {v.Phone(a.Phone)}}
	for _, q := range a.Posting.Questions {
		fields, stored["answers."+q.ID] = append(fields, field{name: "answers." + q.ID, label: q.Label}), a.Answers[q.ID]
	}
	return fields, stored
}

type editPage struct {
	Applicant *screening.Profile
	Filter    string
}

func editApplicant(v visit, a *screening.Profile) error {
	if err := v.actor.CheckIn(access.EditApplicants, a.PostingID, a.Posting.Circle); err != nil {
		return err
	}
	v.open(v.applicantFields(a))
	return v.show("edit", phrase.New("Edit the applicant"), editPage{Applicant: a, Filter: v.filtered()})
}

func saveApplicant(v visit, a *screening.Profile) error {
	fields, stored := v.applicantFields(a)
	err := v.merge(fields, stored)
	switch to := v.Candidate(a.Posting); {
	case err != nil:
	case !a.Posting.Asks(to.Shown, to.Answers):
		err = posting.ErrQuestionsChanged
	default:
		// An untouched answer stays as it is stored, which today's question may not allow.
		maps.DeleteFunc(to.Answers, func(id string, _ []string) bool {
			answer := []field{{name: "answers." + id}}
			return slices.Equal(partsOf(answer, v.Form), partsOf(answer, stored))
		})
		err = screening.Update(v.ctx, v.actor, a.ID, screening.Edit{Version: a.Version, Name: &to.Name, Email: &to.Email, Phone: &to.Phone, Answers: to.Answers})
	}
	return v.finish(err, with(editApplicant, a), v.applicantPath(), saved)
}
