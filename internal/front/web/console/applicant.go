package console

import (
	"maps"
	"slices"
	"strconv"

	"jiwon/internal/applicant"
	"jiwon/internal/desk"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/posting"
)

func onApplicant(serve func(visit, *desk.Applicant) error) func(visit) error {
	return func(v visit) error {
		a, err := v.staff.Applicant(v.ctx, v.Path("applicant"))
		if err != nil {
			return err
		}
		return serve(v, a)
	}
}

// applicantPath leads back to the applicant of the route, inside the same filter.
func (v visit) applicantPath() string { return "/applicants/" + v.Path("applicant") + v.filtered() }

type answer struct {
	posting.Question
	Values  []string
	Removed bool
}

// answers follows the posting's questions, and then adds answers to those since removed.
func answers(a *desk.Applicant) (all []answer) {
	for _, q := range a.Posting.Questions {
		all = append(all, answer{q, a.Answers[q.ID], false})
	}
	for _, id := range slices.Sorted(maps.Keys(a.Answers)) {
		if _, asked := a.Posting.Question(id); !asked {
			all = append(all, answer{a.Posting.Answered(id), a.Answers[id], true})
		}
	}
	return all
}

// step is a stage's button, with the digit that presses it.
type step struct {
	posting.Stage
	Key string
}

func steps(p *posting.Posting) (all []step) {
	for i, stage := range p.Pipeline() {
		if all = append(all, step{Stage: stage}); i < 9 {
			all[i].Key = strconv.Itoa(i + 1)
		}
	}
	return all
}

func showApplicant(v visit, a *desk.Applicant) error {
	previous, next, err := v.staff.Neighbours(v.ctx, v.query(), a)
	if err != nil {
		return err
	}
	picture, err := v.picture(a.Files[applicant.Photo].Thumbnail)
	if err != nil {
		return err
	}
	d := data{
		"Applicant": a, "Answers": answers(a), "Steps": steps(a.Posting), "Timeline": timeline(a), "Filter": v.filtered(),
		"Photo": a.Files[applicant.Photo], "Resume": a.Files[applicant.Resume], "Picture": picture, "Previous": previous, "Next": next,
	}
	if a.Consent != nil {
		if d["Consent"], err = v.staff.ConsentText(v.ctx, a.Consent.Version); err != nil {
			return err
		}
	}
	return v.Show("applicant", a.Name, d)
}

// version is that of the applicant as its editor saw it.
func (v visit) version() (int, error) {
	version, err := strconv.Atoi(v.Form.Get("version"))
	if err != nil {
		return 0, refusal.At("version", "required", "This is required.")
	}
	return version, nil
}

// setStage moves one applicant at once. With a notice it is a move like any other, shown first.
func setStage(v visit) error {
	stage := v.Form.Get("stage")
	if v.Checked("notify") {
		return onApplicant(func(v visit, a *desk.Applicant) error {
			return v.preview(desk.MoveRequest{PostingID: a.PostingID, IDs: []string{a.ID}, ExpectStage: v.Form.Get("seen"), ToStage: stage}, with(showApplicant, a))
		})(v)
	}
	version, err := v.version()
	if err == nil {
		err = v.staff.EditApplicant(v.ctx, v.Path("applicant"), desk.Edit{Version: version, Stage: &stage})
	}
	return v.finish(err, onApplicant(showApplicant), v.applicantPath(), moved)
}

func addNote(v visit) error {
	_, err := v.staff.AddNote(v.ctx, v.Path("applicant"), v.Form.Get("text"), v.Form.Get("key"))
	return v.finish(err, onApplicant(showApplicant), v.applicantPath()+"#notes", "")
}

// openFile logs the download, and sends the browser to the bucket.
func openFile(v visit) error {
	link, err := v.staff.FileLink(v.ctx, v.Path("applicant"), applicant.FileKind(v.Path("kind")), v.Query("in_place") != "")
	if err != nil {
		return err
	}
	return v.Leave(link)
}
