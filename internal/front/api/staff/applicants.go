package staff

import (
	"context"
	"errors"
	"time"

	"jiwon/internal/applicant"
	"jiwon/internal/desk"
	"jiwon/internal/front/api"
	"jiwon/internal/platform/blob"
	"jiwon/internal/search"
)

// Summary is an applicant in a list.
type Summary struct {
	ID        string    `json:"id"`
	PostingID string    `json:"posting_id"`
	Name      string    `json:"name"`
	Email     string    `json:"email"`
	Phone     string    `json:"phone" doc:"E.164, or empty."`
	Stage     string    `json:"stage" doc:"The stage's id."`
	Duplicate bool      `json:"duplicate"`
	AppliedAt time.Time `json:"applied_at"`
}

// Applicant is an applicant in full.
type Applicant struct {
	Summary
	Version    int                `json:"version" doc:"Send it with an edit, to get 409 if someone else has made one since."`
	Answers    api.Answers        `json:"answers"`
	Source     applicant.Source   `json:"source" enum:"application,registration,import"`
	Consent    *applicant.Consent `json:"consent,omitempty"`
	Duplicates []string           `json:"duplicates"`
	Matches    []match            `json:"matches" doc:"The duplicates again, with what each shares."`
	Photo      *file              `json:"photo,omitempty"`
	Resume     *file              `json:"resume,omitempty"`
	Notes      []*applicant.Note  `json:"notes"`
	Effects    []Effect           `json:"effects"`
}

type match struct {
	ID string            `json:"id"`
	On []applicant.Match `json:"on" doc:"email, name_and_phone or both."`
}

type file struct {
	Status       applicant.FileStatus `json:"status" enum:"processing,ready,rejected"`
	Filename     string               `json:"filename"`
	Reason       string               `json:"reason,omitempty"`
	Code         string               `json:"code,omitempty" doc:"Of the reason."`
	URL          string               `json:"url,omitempty" doc:"Good for 5 minutes."`
	ThumbnailURL string               `json:"thumbnail_url,omitempty"`
}

type findInput struct {
	api.Paging
	Query     string   `query:"q" doc:"Parts of a name, Korean initial consonants, the start of an email, a phone's last 4 or more digits."`
	PostingID string   `query:"posting_id"`
	Stage     string   `query:"stage"`
	Duplicate string   `query:"duplicate" enum:"true,false"`
	Answers   []string `query:"answer,explode" doc:"question:choice"`
}

func findApplicants(ctx context.Context, s desk.Staff, in *findInput) (*api.Reply[api.List[Summary]], error) {
	query := desk.Query{Text: in.Query, PostingID: in.PostingID, Stage: in.Stage, Answers: in.Answers}
	if in.Duplicate != "" {
		query.Duplicate = new(in.Duplicate == "true")
	}
	list, err := s.Find(ctx, query, in.Page())
	return api.ListOf(list, func(a *search.Summary) Summary {
		return Summary{a.ID, a.PostingID, a.Name, a.Email, a.Phone, a.Stage, a.Duplicate(), a.AppliedAt}
	}), err
}

func getApplicant(ctx context.Context, s desk.Staff, in *ByID) (*api.Reply[Applicant], error) {
	a, err := s.Applicant(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	photo, photoErr := showFile(ctx, s.Bucket, a.Files[applicant.Photo])
	resume, resumeErr := showFile(ctx, s.Bucket, a.Files[applicant.Resume])
	return reply(Applicant{
		Summary: Summary{a.ID, a.PostingID, a.Name, a.Email, a.Phone, a.Stage, len(a.Matches) > 0, a.AppliedAt},
		Version: a.Version, Answers: api.AnswersOf(a.Answers, a.Posting), Source: a.Source, Consent: a.Consent,
		Duplicates: api.Map(a.Matches, func(m desk.Match) string { return m.ID }),
		Matches:    api.Map(a.Matches, func(m desk.Match) match { return match{m.ID, m.On} }),
		Photo:      photo, Resume: resume, Notes: a.Notes, Effects: api.Map(a.Effects, ShowEffect),
	}), errors.Join(photoErr, resumeErr)
}

func showFile(ctx context.Context, bucket *blob.Bucket, f applicant.File) (shown *file, err error) {
	if f.UploadID == "" {
		return nil, nil
	}
	shown = &file{Status: f.Status, Filename: f.Filename, Reason: f.Reason.String(), Code: f.Reason.Code}
	if f.Thumbnail != "" {
		if shown.ThumbnailURL, err = bucket.Link(ctx, f.Thumbnail); err == nil {
			shown.URL, err = bucket.Link(ctx, f.Object)
		}
	} else if f.Object != "" {
		shown.URL, err = bucket.Download(ctx, f.Object, f.Filename)
	}
	return shown, err
}

type applicantEdit struct {
	Version int                   `json:"version,omitempty"`
	Name    *string               `json:"name,omitempty"`
	Email   api.Clearable[string] `json:"email,omitzero"`
	Phone   api.Clearable[string] `json:"phone,omitzero"`
	Answers api.Answers           `json:"answers,omitempty" doc:"Only those that change. An empty one is removed."`
	Stage   *string               `json:"stage,omitempty"`
	Notify  bool                  `json:"notify,omitempty" doc:"Mail the new stage's notice."`
}

type editApplicantInput struct {
	ByID
	Body applicantEdit
}

func editApplicant(ctx context.Context, s desk.Staff, in *editApplicantInput) (*api.Reply[Applicant], error) {
	e := in.Body
	err := s.EditApplicant(ctx, in.ID, desk.Edit{
		Version: e.Version, Name: e.Name, Email: e.Email.Value, Phone: e.Phone.Value, Answers: e.Answers.Domain(), Stage: e.Stage, Notify: e.Notify,
	})
	if err != nil {
		return nil, err
	}
	return getApplicant(ctx, s, &in.ByID)
}

func deleteApplicant(ctx context.Context, s desk.Staff, in *ByID) (*none, error) {
	return &none{}, s.DeleteApplicant(ctx, in.ID, "")
}

type newNote struct {
	Text string `json:"text"`
}

type addNoteInput struct {
	ByID
	api.Idempotent
	Body newNote
}

func addNote(ctx context.Context, s desk.Staff, in *addNoteInput) (*api.Reply[*applicant.Note], error) {
	note, err := s.AddNote(ctx, in.ID, in.Body.Text, in.Key)
	return reply(note), err
}
