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

// changeNote edits or deletes a note. A refused edit stays in the note's editor or, if the note is
// gone, in the field for a new note.
func changeNote(v visit, form noteForm) error {
	id, note, back := v.Path("applicant"), v.Path("note"), v.applicantPath()+"#notes"
	if form.Deleting {
		return v.finish(profile.DeleteNote(v.ctx, v.actor, id, note, form.Revision), onApplicant(showApplicant), back, removed)
	}
	_, err := profile.EditNote(v.ctx, v.actor, id, note, form.Changed, form.Audience, form.Revision)
	if usererr.Is(err, usererr.KindNotFound) {
		v.Form.Set("text", form.Changed)
	} else if refused := usererr.As(err); refused != nil && len(refused.Fields) > 0 {
		refused.Fields[0].Location = "changed"
	}
	return v.finish(err, onApplicant(showApplicant), back, saved)
}

// openFile logs the download, and sends the browser to the bucket.
func openFile(v visit) error {
	link, err := files.Open(v.ctx, v.actor, v.Path("applicant"), application.FileKind(v.Path("kind")), v.Query("in_place") != "")
	if err != nil {
		return err
	}
	return v.Leave(link)
}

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
			if _, err = profile.AddFile(v.ctx, v.actor, a.ID, file, ""); err != nil {
				break
			}
		}
	}
	return v.finish(err, onApplicant(filesForm), v.applicantPath(), filed)
}

func shareFile(v visit) error {
	audience := posting.Audience(v.Form.Get("audience"))
	err := profile.ShareFile(v.ctx, v.actor, v.Path("applicant"), application.FileKind(v.Path("kind")), audience)
	return v.finish(err, onApplicant(filesForm), "/applicants/"+v.Path("applicant")+"/files"+v.filtered(), saved)
}

// removeFile removes only the file that the page showed, not a newer one in its place.
func removeFile(v visit) error {
	err := profile.RemoveFile(v.ctx, v.actor, v.Path("applicant"), application.FileKind(v.Path("kind")), v.Form.Get("seen"))
	return v.finish(err, onApplicant(filesForm), "/applicants/"+v.Path("applicant")+"/files"+v.filtered(), removed)
}
