package console

import (
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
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
	_, err := profile.AddNote(v.ctx, v.actor, v.Path("applicant"), form.Text, form.Audience, form.Key)
	return v.finish(err, onApplicant(showApplicant), v.applicantPath()+"#notes", "")
}

// changeNote edits or deletes one. If an edit is refused, its text stays in the note's editor or, once
// the note is gone, in the field for a new one.
func changeNote(v visit, form noteForm) error {
	var err error
	if form.Deleting {
		err = profile.DeleteNote(v.ctx, v.actor, v.Path("applicant"), v.Path("note"), form.Revision)
	} else if _, err = profile.EditNote(v.ctx, v.actor, v.Path("applicant"), v.Path("note"), form.Changed, form.Audience, form.Revision); usererr.Is(err, usererr.KindNotFound) {
		v.Form.Set("text", form.Changed)
	} else if refused := usererr.As(err); refused != nil && len(refused.Fields) > 0 {
		refused.Fields[0].Location = "changed"
	}
	return v.finish(err, onApplicant(showApplicant), v.applicantPath()+"#notes", map[bool]flash{false: saved, true: removed}[form.Deleting])
}

// openFile logs the download, and sends the browser to the bucket.
func openFile(v visit) error {
	link, err := files.Open(v.ctx, v.actor, v.Path("applicant"), application.FileKind(v.Path("kind")), v.Query("in_place") != "")
	if err != nil {
		return err
	}
	return v.Leave(link)
}

// fileSlot is one of an applicant's files.
type fileSlot struct {
	application.File
	ID, Kind application.FileKind
}

func slots(a *profile.Profile, ids ...application.FileKind) (all []fileSlot) {
	for _, id := range ids {
		if file, has := a.Files[id]; has {
			all = append(all, fileSlot{file, id, id.Kind()})
		}
	}
	return all
}

type filesPage struct {
	Applicant *profile.Profile
	Slots     []fileSlot
	Filter    string
}

func filesForm(v visit, a *profile.Profile) error {
	if err := v.actor.CheckIn(access.EditApplicants, a.PostingID, a.Posting.PostingTeam); err != nil {
		return err
	}
	all := slots(a, slices.Concat([]application.FileKind{application.Resume, application.Photo}, a.OtherSlots(), a.EarlierSlots())...)
	return v.show("applicant-files", phrase.New("Files"), filesPage{a, all, v.filtered()})
}

func addFiles(v visit, a *profile.Profile) error {
	err := usererr.Invalid("file_required", "Choose a file first.")
	for _, name := range []string{"attachment", "resume", "photo"} {
		if upload := v.Form.Get(name); upload != "" {
			file := profile.NewFile{Upload: upload, Audience: posting.Audience(v.Form.Get(name + "_audience")), Seen: new(v.Form["seen_file"])}
			if _, err = profile.AddFile(v.ctx, v.actor, a.ID, file); err != nil {
				break
			}
		}
	}
	return v.finish(err, onApplicant(filesForm), v.applicantPath(), filed)
}

func shareFile(v visit) error {
	err := profile.ShareFile(v.ctx, v.actor, v.Path("applicant"), application.FileKind(v.Path("kind")), posting.Audience(v.Form.Get("audience")))
	return v.finish(err, onApplicant(filesForm), "/applicants/"+v.Path("applicant")+"/files"+v.filtered(), saved)
}

// removeFile holds a removal to the file that its page showed, which another may have replaced.
func removeFile(v visit) error {
	err := profile.RemoveFile(v.ctx, v.actor, v.Path("applicant"), application.FileKind(v.Path("kind")), v.Form.Get("seen"))
	return v.finish(err, onApplicant(filesForm), "/applicants/"+v.Path("applicant")+"/files"+v.filtered(), removed)
}
