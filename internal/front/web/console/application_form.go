package console

import (
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// oncePublished shows a form that adds applicants, unless the posting has yet to open. A form that was
// sent is shown anyway, to keep what was typed.
func (v visit) oncePublished(name string, title phrase.Phrase, o opening) error {
	if !o.Published(v.actor.Now()) && !v.Posted() {
		name = "closed"
	}
	return v.show(name, title, postingPart{Posting: o})
}

func addForm(v visit, o opening) error {
	return v.oncePublished("add", phrase.New("Add an applicant"), o)
}

func addApplicant(v visit, o opening) error {
	candidate := v.Candidate(o.Posting)
	candidate.Profile, candidate.SourcePatch = v.Form.Get("profile_url"), v.sourcePatch()
	ids, err := intake.Register(v.ctx, v.actor, intake.Registration{
		PostingID: o.ID, Candidates: []intake.Candidate{candidate},
		Notify: v.Checked("notify"), Key: v.Form.Get("key"), AllowClosed: v.Checked("allow_closed"),
	})
	if err == nil {
		return v.done("/applicants/"+ids[0]+"?posting_id="+o.ID, saved)
	}
	if refused := usererr.As(err); refused != nil {
		for i, f := range refused.Fields {
			refused.Fields[i].Location = strings.TrimPrefix(f.Location, "applicants[0].")
		}
	}
	return v.retry(err, with(addForm, o))
}

// changed returns what a field holds, or nil if that is what the form was opened with.
func (v visit) changed(name string) *string {
	if v.Form.Get(name) == v.Form.Get("seen_"+name) {
		return nil
	}
	return new(v.Form.Get(name))
}

func (v visit) sourcePatch() application.SourcePatch {
	return application.SourcePatch{Channel: v.changed("channel"), Referrer: v.changed("referrer"), FollowUpOn: v.changed("follow_up_on")}
}

func (v visit) edit(a *profile.Profile) {
	v.Edit(&web.Stored{Details: a.Details, Posting: a.Posting, Files: v.answerFiles(a.Applicant)})
}

type editPage struct {
	Applicant *profile.Profile
	Filter    string
}

func editApplicant(v visit, a *profile.Profile) error {
	if err := v.actor.CheckIn(access.EditApplicants, a.PostingID, a.Posting.PostingTeam); err != nil {
		return err
	}
	if v.edit(a); !v.Posted() {
		for name, value := range map[string]string{
			"language": a.LanguageIn(a.Posting), "profile_url": a.Profile, "channel": a.Channel, "referrer": a.Referrer,
			"follow_up_on": a.FollowUpOn,
		} {
			v.Form.Set(name, value)
			v.Form.Set("seen_"+name, value)
		}
	}
	return v.show("edit", phrase.New("Edit the applicant"), editPage{Applicant: a, Filter: v.filtered()})
}

func saveApplicant(v visit, a *profile.Profile) error {
	v.edit(a)
	patch, err := v.Patch()
	if err == nil {
		patch.Profile = v.changed("profile_url")
		edit := profile.Edit{Version: a.Version, Patch: patch, SourcePatch: v.sourcePatch(), Language: v.changed("language")}
		err = profile.Update(v.ctx, v.actor, a.ID, edit)
	}
	return v.finish(err, with(editApplicant, a), v.applicantPath(), saved)
}
