package application

import (
	"maps"
	"slices"
	"strings"
	"time"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// FileKind says what an upload is for. It also names a slot among an applicant's files: the photo and
// the résumé are under their kinds, and any other file under its kind and a hash.
type FileKind string

// The kinds of upload. An applicant has at most one photo and one résumé.
const (
	Photo       FileKind = "photo"
	Resume      FileKind = "resume"
	Attachment  FileKind = "attachment"
	Enclosure   FileKind = "enclosure" // only a slot: an attachment that staff send to the applicant
	Received    FileKind = "received"  // only a slot: a reply's attachment, or the whole mail
	Spreadsheet FileKind = "import"
	Archive     FileKind = "archive" // of résumés, for an import
	Logo        FileKind = "logo"
	Cover       FileKind = "cover"
)

// Slot returns the slot of an attachment, or of a file added after applying. A photo or a résumé moves from there to
// its kind's slot once it is accepted.
func (k FileKind) Slot(uploadID string) FileKind { return k + FileKind("-"+ident.Hash(uploadID)[:12]) }

// Kind is the kind of file in a slot.
func (k FileKind) Kind() FileKind {
	kind, _, _ := strings.Cut(string(k), "-")
	return FileKind(kind)
}

// OfMail reports whether a slot's file belongs to a letter or a reply, and is shown only with that.
func (k FileKind) OfMail() bool { return k.Kind() == Enclosure || k.Kind() == Received }

// Single reports whether an applicant has only one file of the kind.
func (k FileKind) Single() bool { return k == Photo || k == Resume }

// SlotOf finds the file that came as an upload.
func (a *Applicant) SlotOf(uploadID string) (FileKind, bool) {
	for slot, file := range a.Files {
		if file.UploadID == uploadID {
			return slot, true
		}
	}
	return "", false
}

// OtherSlots returns every slot but the photo's and the résumé's, oldest first, leaving out replaced files and those of mail.
func (a *Applicant) OtherSlots() []FileKind {
	slots := slices.DeleteFunc(slices.Sorted(maps.Keys(a.Files)), func(slot FileKind) bool {
		return slot == slot.Kind() || a.Files[slot].Replaced() || slot.OfMail()
	})
	slices.SortStableFunc(slots, func(x, y FileKind) int { return a.Files[x].AddedAt.Compare(a.Files[y].AddedAt) })
	return slots
}

// EarlierSlots returns the slots of replaced files, in the order of their replacement.
func (a *Applicant) EarlierSlots() []FileKind {
	slots := slices.DeleteFunc(slices.Sorted(maps.Keys(a.Files)), func(slot FileKind) bool { return !a.Files[slot].Replaced() })
	slices.SortStableFunc(slots, func(x, y FileKind) int { return a.Files[x].ReplacedAt.Compare(a.Files[y].ReplacedAt) })
	return slots
}

// Sent reports whether a file came from the applicant, and not from staff.
func (a *Applicant) Sent(f File) bool { return f.Own || a.Source == Applied && f.AddedAt.IsZero() }

// Answering returns the slots of the files that answer a question: the current file, then any that is to replace it.
func (a *Applicant) Answering(questionID string) []FileKind {
	return slices.DeleteFunc(a.OtherSlots(), func(slot FileKind) bool { return a.Files[slot].Question != questionID })
}

// Rivals returns the slots of the other files that compete with f to be the photo, the résumé or one question's answer.
func (a *Applicant) Rivals(slot FileKind, f File) (slots []FileKind) {
	for _, other := range slices.Sorted(maps.Keys(a.Files)) {
		if a.Files[other].Replaced() || f.Replaced() {
			continue
		}
		if other != slot && other.Kind() == slot.Kind() && a.Files[other].Question == f.Question &&
			(slot.Kind().Single() || f.Question != "") {
			slots = append(slots, other)
		}
	}
	return slots
}

// MaxFiles is how many files an applicant may have before letters and replies can add no more.
const MaxFiles = 200

// Put adds a file, and leaves any earlier copy of the applicant as it was.
func (a *Applicant) Put(slot FileKind, f File) {
	all := map[FileKind]File{slot: f}
	maps.Copy(all, a.Files)
	a.Files = all
}

// Drop removes a file. An answer that named it then names the next file, or is removed too.
func (a *Applicant) Drop(slot FileKind) {
	f := a.Files[slot]
	delete(a.Files, slot)
	if f.Question == "" || f.Replaced() || !slices.Equal(a.Answers[f.Question], []string{f.Filename}) {
		return
	}
	delete(a.Answers, f.Question)
	if len(a.Answering(f.Question)) > 0 {
		a.Answers[f.Question] = []string{a.Files[a.Answering(f.Question)[0]].Filename}
	}
}

// Supersede is [Applicant.Drop] for a file that is replaced or taken back. If staff may have based a decision on the
// file, it is kept as an earlier file (G15).
func (a *Applicant) Supersede(slot FileKind, now time.Time) {
	f := a.Files[slot]
	a.Drop(slot)
	if f.Status == Ready && a.actedOn(now) {
		f.ReplacedAt, f.Text = now, Text{}
		a.Files[slot.Kind().Slot(f.UploadID)] = f
	}
}

// actedOn reports whether staff have done anything with the application but look at it.
func (a *Applicant) actedOn(now time.Time) bool {
	for _, p := range a.Reviews {
		if slices.ContainsFunc(p.Assignments, Assignment.Answered) {
			return true
		}
	}
	return a.MovedBy != "" || a.Notes+len(a.Tags)+len(a.Interviews) > 0 || a.Held(now)
}

// MaxBytes is the largest upload of that kind, or 0 if there is no such kind.
func (k FileKind) MaxBytes() int64 {
	return map[FileKind]int64{
		Photo: 25 << 20, Resume: 100 << 20, Attachment: 100 << 20, Enclosure: 100 << 20, Received: 100 << 20,
		Spreadsheet: 50 << 20, Archive: 2 << 30,
		Logo: 25 << 20, Cover: 25 << 20,
	}[k]
}

// CheckSize refuses a file that is past its kind's limit.
func (k FileKind) CheckSize(size int64) error {
	if size > k.MaxBytes() {
		return usererr.TooLarge("file_too_large", "The file is larger than %s MB.", k.MaxBytes()>>20)
	}
	return nil
}

type FileStatus string

const (
	Processing FileStatus = "processing"
	Ready      FileStatus = "ready"
	Rejected   FileStatus = "rejected"
)

type File struct {
	UploadID    string        `json:"upload_id"`
	Status      FileStatus    `json:"status,omitempty"`
	Filename    string        `json:"filename,omitempty"`
	Reason      phrase.Phrase `json:"reason,omitzero"` // why it was rejected
	ContentType string        `json:"content_type,omitempty"`
	Object      string        `json:"object,omitempty"`
	Thumbnail   string        `json:"thumbnail,omitempty"`
	Text        Text          `json:"text,omitzero"`      // of a résumé; zero until it has been read
	AddedAt     time.Time     `json:"added_at,omitzero"`  // zero for one that came with the application
	Own         bool          `json:"own,omitempty"`      // the applicant added it
	Question    string        `json:"question,omitempty"` // the question that it answers, if any
	Private     bool          `json:"private,omitempty"`  // staff attached it for recruiters only
	CopyOf      string        `json:"-"`                  // the object that a new file is to be made from, in place of an upload
	ReplacedAt  time.Time     `json:"replaced_at,omitzero"`
}

// Replaced reports whether the file is kept only as an earlier version.
func (f File) Replaced() bool { return !f.ReplacedAt.IsZero() }

// Text is the result of extracting a résumé's text.
type Text struct {
	Object  string        `json:"object,omitempty"`
	Partial bool          `json:"partial,omitempty"` // a limit cut it short
	Reason  phrase.Phrase `json:"reason,omitzero"`   // why there is none
}

// TextStatus says whether a file's words can be searched.
type TextStatus string

const (
	TextPending TextStatus = "pending"
	TextIndexed TextStatus = "indexed"
	TextNone    TextStatus = "none"
)

// Unread reports whether a résumé may have text that has not been read yet.
func (f File) Unread() bool {
	return f.UploadID != "" && f.Status != Rejected && f.Text.Object == "" && !f.Textless()
}

// Textless reports whether a résumé was read and gave no text, as a scan does.
func (f File) Textless() bool { return f.Text.Reason.Format != "" }

// Objects returns the keys of the file's published objects.
func (f File) Objects() []string {
	return strings.Fields(f.Object + " " + f.Thumbnail + " " + f.Text.Object)
}

// FirstSlot is the slot in which a file arrived, which names its folder in the bucket.
func (f File) FirstSlot(present FileKind) FileKind {
	if f.AddedAt.IsZero() && present.Kind() != Attachment {
		return present.Kind()
	}
	return present.Kind().Slot(f.UploadID)
}

// Revision differs between a file and the one that replaces it.
func (f File) Revision() string { return ident.Hash(f.UploadID)[:12] }
