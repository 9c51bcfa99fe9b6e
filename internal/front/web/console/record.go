package console

import (
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/screening"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

type noteForm struct {
	Text     string           `form:"text"`
	Key      string           `form:"key"`
	Changed  string           `form:"changed"`
	Revision string           `form:"revision"`
	Deleting bool             `form:"deleting"`
	Audience posting.Audience `form:"audience"`
}

func addNote(v visit, form noteForm) error {
	_, err := screening.AddNote(v.ctx, v.actor, v.Path("applicant"), form.Text, form.Audience, form.Key)
	return v.finish(err, onApplicant(showApplicant), v.applicantPath()+"#notes", "")
}

// changeNote edits or deletes one. If an edit is refused, its text stays in the note's editor or, once
// the note is gone, in the field for a new one.
func changeNote(v visit, form noteForm) error {
	var err error
	if form.Deleting {
		err = screening.DeleteNote(v.ctx, v.actor, v.Path("applicant"), v.Path("note"), form.Revision)
	} else if _, err = screening.EditNote(v.ctx, v.actor, v.Path("applicant"), v.Path("note"), form.Changed, form.Audience, form.Revision); refusal.Is(err, refusal.KindNotFound) {
		v.Form.Set("text", form.Changed)
	} else if refused := refusal.As(err); refused != nil && len(refused.Fields) > 0 {
		refused.Fields[0].Location = "changed"
	}
	return v.finish(err, onApplicant(showApplicant), v.applicantPath()+"#notes", map[bool]flash{false: saved, true: removed}[form.Deleting])
}

// openFile logs the download, and sends the browser to the bucket.
func openFile(v visit) error {
	link, err := files.Open(v.ctx, v.actor, v.Path("applicant"), applicant.FileKind(v.Path("kind")), v.Query("in_place") != "")
	if err != nil {
		return err
	}
	return v.Leave(link)
}

// fileSlot is one of an applicant's files.
type fileSlot struct {
	applicant.File
	ID, Kind applicant.FileKind
}

func slots(a *screening.Profile, ids ...applicant.FileKind) (all []fileSlot) {
	for _, id := range ids {
		if file, has := a.Files[id]; has {
			all = append(all, fileSlot{file, id, id.Kind()})
		}
	}
	return all
}

type filesPage struct {
	Applicant *screening.Profile
	Slots     []fileSlot
	Filter    string
}

func filesForm(v visit, a *screening.Profile) error {
	if err := v.actor.CheckIn(access.EditApplicants, a.PostingID, a.Posting.Circle); err != nil {
		return err
	}
	all := slots(a, slices.Concat([]applicant.FileKind{applicant.Resume, applicant.Photo}, a.OtherSlots(), a.EarlierSlots())...)
	return v.show("applicant-files", phrase.New("Files"), filesPage{a, all, v.filtered()})
}

func addFiles(v visit, a *screening.Profile) error {
	err := refusal.Invalid("file_required", "Choose a file first.")
	for _, name := range []string{"attachment", "resume", "photo"} {
		if upload := v.Form.Get(name); upload != "" {
			file := screening.NewFile{Upload: upload, Audience: posting.Audience(v.Form.Get(name + "_audience")), Seen: new(v.Form["seen_file"])}
			if _, err = screening.AddFile(v.ctx, v.actor, a.ID, file); err != nil {
				break
			}
		}
	}
	return v.finish(err, onApplicant(filesForm), v.applicantPath(), filed)
}

func shareFile(v visit) error {
	err := screening.ShareFile(v.ctx, v.actor, v.Path("applicant"), applicant.FileKind(v.Path("kind")), posting.Audience(v.Form.Get("audience")))
	return v.finish(err, onApplicant(filesForm), "/applicants/"+v.Path("applicant")+"/files"+v.filtered(), saved)
}

// removeFile holds a removal to the file that its page showed, which another may have replaced.
func removeFile(v visit) error {
	err := screening.RemoveFile(v.ctx, v.actor, v.Path("applicant"), applicant.FileKind(v.Path("kind")), v.Form.Get("seen"))
	return v.finish(err, onApplicant(filesForm), "/applicants/"+v.Path("applicant")+"/files"+v.filtered(), removed)
}
