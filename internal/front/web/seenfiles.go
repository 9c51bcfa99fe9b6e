package web

import (
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/platform/usererr"
)

// An editor's form remembers the files that it was opened on, by their revisions in the field "seen_file".

var errRemovesUnseen = usererr.Conflict("stale", "A file that you asked to remove has been replaced since you opened this, so nothing was saved. Check it, and save again.")

// SeeFiles records the files' revisions in the form.
func (v *Visit) SeeFiles(files Files) {
	v.Form.Del("seen_file")
	for _, some := range files {
		for _, f := range some {
			v.Form.Add("seen_file", f.Revision)
		}
	}
}

// CheckFiles refuses to remove or replace a file that the form has not shown. It unticks such a removal, keeps such a
// replacement in the form, and records the files as seen.
func (v *Visit) CheckFiles(files Files) (err error) {
	for name, present := range files {
		upload := v.Replacement(name)
		unseen := func(f File) bool {
			return !slices.Contains(v.Form["seen_file"], f.Revision) && f.Revision != (application.File{UploadID: *upload}).Revision()
		}
		switch {
		case upload == nil || !slices.ContainsFunc(present, unseen):
		case *upload == "":
			v.Form["remove"] = slices.DeleteFunc(v.Form["remove"], func(ticked string) bool { return ticked == name })
			err = errRemovesUnseen
		default:
			err = application.ErrFileReplaced
		}
	}
	v.SeeFiles(files)
	return err
}
