package staff

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/schedule"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/search"
)

// Summary is an applicant in a list.
type Summary struct {
	ID                 string                             `json:"id"`
	PostingID          string                             `json:"posting_id"`
	Name               string                             `json:"name"`
	Email              string                             `json:"email"`
	Phone              string                             `json:"phone" doc:"E.164, or empty."`
	Stage              string                             `json:"stage" doc:"The stage's id."`
	Duplicate          bool                               `json:"duplicate"`
	AppliedAt          time.Time                          `json:"applied_at"`
	StageChangedAt     time.Time                          `json:"stage_changed_at" doc:"When they came into this stage."`
	Tags               []string                           `json:"tags" nullable:"false"`
	StaffFields        api.Answers                        `json:"staff_fields" doc:"By id. An empty one is absent."`
	Code               string                             `json:"code" doc:"The number that the applicant quotes or, for a blind posting's reviewer, the blind code. q finds it."`
	BlindCode          string                             `json:"blind_code,omitempty" doc:"What a blind posting's reviewers see in place of the name. q finds it."`
	Position           string                             `json:"position,omitempty" doc:"The one that staff have set, or else the one that they chose."`
	Channel            string                             `json:"channel,omitempty" doc:"Where they came from."`
	Reason             string                             `json:"reason,omitempty" doc:"The id of one of the company's reasons. Only for recruiters, as are the next three."`
	FollowUpOn         string                             `json:"follow_up_on,omitempty"`
	Offer              application.OfferState             `json:"offer,omitempty" doc:"The state of their latest offer."`
	Unanswered         bool                               `json:"unanswered,omitempty" doc:"A reply of theirs waits for an answer. Only for recruiters, as is owes."`
	Owes               []api.Asked                        `json:"owes,omitempty" doc:"The files that they have still to hand in."`
	Unannounced        bool                               `json:"unannounced,omitempty" doc:"It is a copy from another posting, which they do not know of yet."`
	WaitsFor           search.Wait                        `json:"waits_for,omitempty" doc:"approval, offer, answer, time, interview, reviews, notice or decision."`
	Told               *bool                              `json:"told" doc:"The notice of the present stage has gone out. True in the first stage, unless they were told of another. Null if that is not on record."`
	Interview          application.Standing               `json:"interview,omitempty" doc:"In the present stage: invited, booked or no_show."`
	Unreachable        bool                               `json:"unreachable,omitempty" doc:"No message could tell them of the last change to a coming interview."`
	Score              *float64                           `json:"score" doc:"The mean of the submitted reviews in this stage, or in score_stage. Null without any, and for a reviewer who has not submitted theirs."`
	AdjustedScore      *float64                           `json:"adjusted_score,omitempty" doc:"In a recruiter's list: the score with each reviewer's offset taken off."`
	Scale              int                                `json:"scale" doc:"The highest score of their scorecard in that stage."`
	Bonus              float64                            `json:"bonus,omitempty" doc:"For recruiters: points for their answers. A sort by score, and top, add them to the score."`
	Recommendations    map[application.Recommendation]int `json:"recommendations,omitempty" doc:"How many reviews say yes, no and unsure."`
	Reviews            int                                `json:"reviews" doc:"How many those are."`
	Short              bool                               `json:"short" doc:"They are fewer than were assigned."`
	Split              bool                               `json:"split" doc:"Two of them are 40% of the scale or more apart."`
	AssignedTo         []string                           `json:"assigned_to" nullable:"false" doc:"Members' ids."`
	HeldUntil          time.Time                          `json:"held_until,omitzero" doc:"The end of their latest hold."`
	PooledUntil        time.Time                          `json:"pooled_until,omitzero" doc:"The end of their consent to the talent pool."`
	WithdrawnAt        time.Time                          `json:"withdrawn_at,omitzero" doc:"They have ended their application."`
	ErasureRequestedAt time.Time                          `json:"erasure_requested_at,omitzero" doc:"They have asked to be erased, and that waits."`
	PoolOnlySince      time.Time                          `json:"pool_only_since,omitzero" doc:"Retention is over, and they stay only for the talent pool."`
	Snippets           []snippet                          `json:"snippets,omitempty" doc:"In a list with text: up to 3 places where it was found."`
	Columns            api.Answers                        `json:"columns,omitempty" doc:"In a list with column: the values of those questions and staff fields."`
}

func showSummary(s *search.Summary, p *posting.Posting, position string, stageReviews search.Scores, now time.Time) Summary {
	recommendations := map[application.Recommendation]int{}
	for _, r := range application.Recommendations {
		if count := stageReviews.Recommending(r); count > 0 {
			recommendations[r] = count
		}
	}
	return Summary{
		Position: position, Scale: stageReviews.Scale.Top(), Bonus: stageReviews.Bonus, Recommendations: recommendations,
		Reason: s.Reason, FollowUpOn: s.FollowUpOn, Offer: s.OfferState(now), Unannounced: s.Unannounced(), WaitsFor: s.WaitsFor(p, now),
		Unanswered: !s.Unanswered.IsZero(), Owes: api.Map(s.Owed, func(a application.Asked) api.Asked { return api.Asked{Ask: a.Ask, By: a.By} }),
		Told: s.Notified(), Interview: s.Interview, Unreachable: s.Unreachable(now),
		Code: s.Number, BlindCode: s.BlindCode, Channel: s.Channel, StaffFields: api.StaffFieldsOf(s.StaffFields, p),
		Score: showScore(stageReviews.Score()), Reviews: stageReviews.Submitted(),
		Short: stageReviews.Short(), Split: stageReviews.Split(), AssignedTo: append([]string{}, stageReviews.Assigned()...),
		HeldUntil: s.HeldUntil, PooledUntil: s.PooledUntil, WithdrawnAt: s.WithdrawnAt,
		ErasureRequestedAt: s.ErasureRequestedAt, PoolOnlySince: s.PoolOnlySince,
		ID: s.ID, PostingID: s.PostingID, Name: s.Name, Email: s.Email, Phone: s.Phone, Stage: s.Stage, Duplicate: s.Duplicate(),
		AppliedAt: s.AppliedAt, StageChangedAt: s.StageChangedAt(), Tags: append([]string{}, s.Tags...),
	}
}

// Applicant is an applicant in full.
type Applicant struct {
	Summary
	Version             int                  `json:"version" doc:"Send it with an edit, to get 409 if someone else has made one since."`
	Answers             api.Answers          `json:"answers"`
	PositionUntold      bool                 `json:"position_untold,omitempty" doc:"They do not know of their position yet. Only for recruiters."`
	Profile             string               `json:"profile_url,omitempty"`
	Asks                []api.Asked          `json:"asks,omitempty" doc:"The files that they were asked for. Only for recruiters."`
	InterviewRevision   string               `json:"interview_revision" doc:"Send it when scheduling, to get 409 if their stage or interviews have changed."`
	Referrer            string               `json:"referrer,omitempty" doc:"Only for recruiters."`
	Source              application.Source   `json:"source" enum:"application,registration,import"`
	Language            string               `json:"language" enum:"ko,en" doc:"Of their mail."`
	Consent             *application.Consent `json:"consent,omitempty"`
	Hold                *Hold                `json:"hold,omitempty"`
	EraseAt             time.Time            `json:"erase_at,omitzero" doc:"When they are due to be erased, as things stand."`
	Duplicates          []string             `json:"duplicates"`
	Matches             []match              `json:"matches" doc:"The duplicates again, with what each shares."`
	Photo               *file                `json:"photo,omitempty"`
	Resume              *file                `json:"resume,omitempty"`
	Attachments         []attachment         `json:"attachments" doc:"Also a new photo or résumé, until it is accepted and replaces the old."`
	EarlierFiles        []earlierFile        `json:"earlier_files,omitempty" doc:"Those that were replaced after staff had acted on the application. Only for recruiters."`
	Comment             string               `json:"comment,omitempty" doc:"That they withdrew, or answered an offer, with. Only for recruiters."`
	Verdict             application.Verdict  `json:"verdict,omitempty" doc:"On it as a duplicate: superseded if the other stands, or distinct if they are different people."`
	Interviews          []Interview          `json:"interviews" nullable:"false"`
	ScheduledNotice     *announce.Plan       `json:"scheduled_notice,omitempty" doc:"The message that is to tell them of their stage."`
	ScheduledInvitation *announce.Plan       `json:"scheduled_invitation,omitempty"`
	Notes               []Note               `json:"notes"`
	Effects             []Effect             `json:"effects"`
}

type match struct {
	ID string             `json:"id"`
	On []duplicates.Match `json:"on" doc:"email, name_and_phone or both."`
}

type file struct {
	Status       application.FileStatus `json:"status" enum:"processing,ready,rejected"`
	Filename     string                 `json:"filename"`
	Reason       string                 `json:"reason,omitempty"`
	Code         string                 `json:"code,omitempty" doc:"Of the reason."`
	URL          string                 `json:"url,omitempty" doc:"Good for 5 minutes."`
	ThumbnailURL string                 `json:"thumbnail_url,omitempty"`
	Text         application.TextStatus `json:"text" enum:"pending,indexed,none" doc:"Whether a search finds its words. A scan, a locked file and a photo have none."`
	TextCode     string                 `json:"text_code,omitempty" doc:"Why a résumé has none."`
	TextPartial  bool                   `json:"text_partial,omitempty" doc:"It is so long that only its beginning was read."`
}

type attachment struct {
	ID       application.FileKind   `json:"id"`
	Kind     application.FileKind   `json:"kind" doc:"attachment, photo or resume."`
	Question string                 `json:"question,omitempty" doc:"The id of the one that it answers."`
	Status   application.FileStatus `json:"status" enum:"processing,ready,rejected"`
	Filename string                 `json:"filename"`
	Reason   string                 `json:"reason,omitempty"`
	Code     string                 `json:"code,omitempty" doc:"Of the reason."`
	URL      string                 `json:"url,omitempty" doc:"Good for 5 minutes."`
	Audience posting.Audience       `json:"audience" enum:"team,recruiters"`
}

type earlierFile struct {
	ID         application.FileKind `json:"id"`
	Kind       application.FileKind `json:"kind" doc:"attachment, photo or resume."`
	Question   string               `json:"question,omitempty" doc:"The id of the one that it answered."`
	Filename   string               `json:"filename"`
	URL        string               `json:"url,omitempty" doc:"Good for 5 minutes."`
	ReplacedAt time.Time            `json:"replaced_at"`
}

func getApplicant(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Applicant], error) {
	a, err := profile.View(ctx, actor, in.ID)
	if err != nil {
		return nil, err
	}
	meta := search.Summarize(a.Applicant, a.Posting)
	scheduled, err := announce.ScheduleOf(ctx, actor, meta)
	if err != nil {
		return nil, err
	}
	links, err := files.Links(ctx, actor, a.Applicant)
	photo := showFile(a.Files[application.Photo], links[application.Photo], a.Thumbnail)
	resume := showFile(a.Files[application.Resume], links[application.Resume], "")
	if resume != nil {
		resume.Text = a.Text
	}
	summary := showSummary(meta, a.Posting, a.Position, search.ScoringOf(a.Posting).Scores(meta, a.Stage), actor.Now())
	summary.Duplicate = len(a.Matches) > 0
	return reply(Applicant{
		Summary: summary, Version: a.Version, Answers: api.AnswersOf(a.Answers, a.Posting),
		Profile: a.Profile, Referrer: a.Referrer,
		Source: a.Source, Language: a.LanguageIn(a.Posting), Consent: a.Consent, PositionUntold: a.PositionUntold,
		ScheduledNotice: scheduled.Notice(meta), ScheduledInvitation: scheduled.Invitation(meta),
		Hold: showHold(a.Applicant, actor.Now()), EraseAt: a.ErasureSchedule.Erased,
		InterviewRevision: schedule.Revision(a.Applicant),
		Asks:              api.Map(a.Asks, func(ask application.Asked) api.Asked { return api.AskedOf(ask, a.HandedIn(ask)) }),
		Comment:           a.Comment, Verdict: a.Duplicate,
		Duplicates: api.Map(a.Matches, func(m duplicates.LikelyDuplicate) string { return m.ID }),
		Matches:    api.Map(a.Matches, func(m duplicates.LikelyDuplicate) match { return match{m.ID, m.On} }),
		Interviews: showInterviews(a.Interviews), Photo: photo, Resume: resume,
		Notes: api.Map(a.Notes, showNote), Effects: api.Map(a.Effects, ShowEffect),
		Attachments: api.Map(a.OtherSlots(), func(slot application.FileKind) attachment {
			f := a.Files[slot]
			audience := posting.AudienceOf(f.Private || f.Question != "" && a.Posting.Answered(f.Question).Private())
			return attachment{slot, slot.Kind(), f.Question, f.Status, f.Filename, f.Reason.String(), f.Reason.Code, links[slot], audience}
		}),
		EarlierFiles: api.Map(a.EarlierSlots(), func(slot application.FileKind) earlierFile {
			f := a.Files[slot]
			return earlierFile{slot, slot.Kind(), f.Question, f.Filename, links[slot], f.ReplacedAt}
		}),
	}), err
}

func showFile(f application.File, link, thumbnail string) *file {
	if f.UploadID == "" {
		return nil
	}
	return &file{
		Status: f.Status, Filename: f.Filename, Reason: f.Reason.String(), Code: f.Reason.Code, URL: link, ThumbnailURL: thumbnail,
		Text: application.TextNone, TextCode: f.Text.Reason.Code, TextPartial: f.Text.Partial,
	}
}

type resumeText struct {
	Text string `json:"text"`
}

func getResumeText(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[resumeText], error) {
	text, err := profile.ResumeText(ctx, actor, in.ID)
	return reply(resumeText{text}), err
}

type applicantEdit struct {
	Version          int                     `json:"version,omitempty"`
	ExpectStage      string                  `json:"expect_stage,omitempty" doc:"To get 409 if they are no longer in this stage."`
	Language         *string                 `json:"language,omitempty" enum:"ko,en" doc:"Of their mail and their page."`
	Name             *string                 `json:"name,omitempty"`
	Email            api.Clearable[string]   `json:"email,omitzero"`
	Phone            api.Clearable[string]   `json:"phone,omitzero"`
	Answers          api.Answers             `json:"answers,omitempty" doc:"Only those that change. An empty one is removed."`
	StaffFields      api.Answers             `json:"staff_fields,omitempty" doc:"Only those that change. Null clears one."`
	Stage            *string                 `json:"stage,omitempty"`
	Position         api.Clearable[string]   `json:"position,omitzero" doc:"It leaves their answer as it is. Null gives them back the position that they chose."`
	Reason           api.Clearable[string]   `json:"reason,omitzero" doc:"The id of one of the company's reasons, for someone who is not hired or has withdrawn."`
	Profile          api.Clearable[string]   `json:"profile_url,omitzero"`
	Channel          api.Clearable[string]   `json:"channel,omitzero"`
	Referrer         api.Clearable[string]   `json:"referrer,omitzero"`
	FollowUpOn       api.Clearable[string]   `json:"follow_up_on,omitzero" doc:"A date."`
	Tags             api.Clearable[[]string] `json:"tags,omitzero" doc:"All of them. To add or remove one, use a tagging."`
	Notify           bool                    `json:"notify,omitempty" doc:"Mail the new stage's notice."`
	CancelInterviews bool                    `json:"cancel_interviews,omitempty" doc:"With a new stage: cancel their coming interviews in other stages now, and tell them of that."`
}

type editApplicantInput struct {
	ByID
	Body applicantEdit
}

func editApplicant(ctx context.Context, actor access.Actor, in *editApplicantInput) (*api.Reply[Applicant], error) {
	e := in.Body
	err := profile.Update(ctx, actor, in.ID, profile.Edit{
		Patch: application.Patch{Name: e.Name, Email: e.Email.Value, Phone: e.Phone.Value, Profile: e.Profile.Value,
			Answers: e.Answers.Domain()},
		SourcePatch: application.SourcePatch{Channel: e.Channel.Value, Referrer: e.Referrer.Value, FollowUpOn: e.FollowUpOn.Value},
		Version:     e.Version, ExpectStage: e.ExpectStage, Language: e.Language, Stage: e.Stage, Tags: e.Tags.Value, Notify: e.Notify,
		CancelInterviews: e.CancelInterviews, StaffFields: e.StaffFields.Domain(), Position: e.Position.Value, Reason: e.Reason.Value,
	})
	if err != nil {
		return nil, err
	}
	return getApplicant(ctx, actor, &in.ByID)
}

type deleteApplicantInput struct {
	ByID
	privacy.Why
}

func deleteApplicant(ctx context.Context, actor access.Actor, in *deleteApplicantInput) (*none, error) {
	return &none{}, privacy.DeleteApplicant(ctx, actor, in.ID, "", in.Why)
}

type standInput struct {
	ByID
	Body *profile.Choice
}

func letStand(ctx context.Context, actor access.Actor, in *standInput) (*none, error) {
	return &none{}, profile.LetStand(ctx, actor, in.ID, *cmp.Or(in.Body, &profile.Choice{}))
}
