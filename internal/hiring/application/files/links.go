package files

import (
	"cmp"
	"context"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// ErrNoFile refuses a file that an applicant lacks, or that is not the actor's to see.
var ErrNoFile = usererr.NotFound("file_not_found", "There is no such file.")

// Open returns a short-lived link to an applicant's file, and logs the download. Only a photo or
// a PDF is ever shown in place; all else is saved under its original name.
func Open(ctx context.Context, actor access.Actor, applicantID string, kind application.FileKind, inPlace bool) (string, error) {
	auth, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return "", err
	}
	a, _, err := application.ReadLogged(ctx, auth, access.Downloaded, applicantID)
	if err != nil {
		return "", err
	}
	if a.Files[kind].Status != application.Ready {
		return "", ErrNoFile
	}
	return link(ctx, auth, kind, a.Files[kind], inPlace)
}

// Links is [Open] for all of an applicant's files that are ready, with one line in the log.
func Links(ctx context.Context, actor access.Actor, a *application.Applicant) (map[application.FileKind]string, error) {
	auth, err := actor.May(access.ReadApplicants, a.PostingID)
	if err != nil {
		return nil, err
	}
	links := map[application.FileKind]string{}
	for kind, file := range a.Files {
		if file.Status != application.Ready || !strings.HasPrefix(file.Object, FolderOf(auth.CompanyID, a.ID)) {
			continue
		}
		if links[kind], err = link(ctx, auth, kind, file, false); err != nil {
			return nil, err
		}
	}
	if len(links) == 0 {
		return links, nil
	}
	return links, auth.LogReading(ctx, access.Downloaded, a.PostingID, a.ID)
}

func link(ctx context.Context, auth access.Authorized, kind application.FileKind, file application.File, inPlace bool) (string, error) {
	if kind == application.Photo || inPlace && file.ContentType == "application/pdf" {
		return auth.Bucket.Link(ctx, file.Object)
	}
	return auth.Bucket.Download(ctx, file.Object, cmp.Or(file.Filename, string(kind)))
}

// Thumbnail returns a short-lived link to the small photo that a summary names, or "" without one.
func Thumbnail(ctx context.Context, actor access.Actor, of *search.Summary) (string, error) {
	auth, err := actor.May(access.ReadApplicants, of.PostingID)
	if err != nil || !strings.HasPrefix(of.Thumbnail, FolderOf(auth.CompanyID, of.ID)) {
		return "", err
	}
	return auth.Bucket.Link(ctx, of.Thumbnail)
}

// Enclosed is a file of a letter or a reply.
type Enclosed struct {
	UploadID string                 `json:"upload"`
	Filename string                 `json:"filename"`
	Status   application.FileStatus `json:"status" enum:"processing,ready,rejected"`
	Reason   phrase.Phrase          `json:"-"` // why it was rejected
	URL      string                 `json:"url,omitempty" doc:"Good for 5 minutes."`
}

// Enclosures returns some of an applicant's enclosures, with links. The caller has checked who may see them.
func Enclosures(ctx context.Context, auth access.Authorized, a *application.Applicant, slots []application.FileKind) ([]Enclosed, error) {
	var some []application.File
	for _, slot := range slots {
		some = append(some, a.Files[slot])
	}
	return WithLinks(ctx, auth, some)
}

// WithLinks is [Enclosures] for any files.
func WithLinks(ctx context.Context, auth access.Authorized, some []application.File) (all []Enclosed, err error) {
	all = []Enclosed{}
	for _, f := range some {
		one := Enclosed{UploadID: f.UploadID, Filename: f.Filename, Status: f.Status, Reason: f.Reason}
		if f.Status == application.Ready {
			if one.URL, err = link(ctx, auth, application.Attachment, f, false); err != nil {
				return nil, err
			}
		}
		all = append(all, one)
	}
	return all, nil
}

// LinkAmong returns the link of one of some enclosures.
func LinkAmong(all []Enclosed, uploadID string) (string, error) {
	for _, f := range all {
		if f.UploadID == uploadID && f.URL != "" {
			return f.URL, nil
		}
	}
	return "", ErrNoFile
}
