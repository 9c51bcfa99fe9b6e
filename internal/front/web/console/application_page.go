package console

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/notified"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/pipeline/move"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/telemetry"
	"jiwon/internal/platform/usererr"
)

func onApplicant(serve func(visit, *profile.Profile) error) func(visit) error {
	return func(v visit) error {
		v = v.reviewing()
		a, err := profile.View(v.ctx, v.actor, v.Path("applicant"))
		if errors.Is(err, application.ErrNotFound) && ident.Sortable(v.Path("applicant")) {
			return showGone(v)
		} else if err != nil {
			return err
		}
		return serve(v, a)
	}
}

// showGone replaces the page of an erased applicant, and keeps the links to the previous and the next.
func showGone(v visit) error {
	place, err := list.AroundGone(v.ctx, v.actor, v.listing.Query, v.Path("applicant"), v.listing.At, pageSize)
	if usererr.As(err) != nil { // its list has gone too
		return application.ErrNotFound
	} else if err != nil {
		return err
	}
	v.Refuse(application.ErrNotFound)
	v.Alert = ""
	return v.show("applicant-gone", phrase.New("There is no such applicant."), v.neighbours(place, true))
}

// neighbours is where a page stands in its list.
type neighbours struct {
	Place                        list.Place
	Previous, Next, Back, Search string // paths
}

func (v visit) neighbours(place list.Place, blind bool) neighbours {
	n := neighbours{Place: place, Previous: v.towards(place.Previous), Next: v.towards(place.Next)}
	as := v.listing.As
	if v.listing.View == reviewView && blind && v.member.Who().Role != access.Reviewer { // so that the list stays as blind as the page
		as = asReviewer
	}
	n.Back = "/applicants" + v.filteredWith("at", "", "view", "", "as", as, "cursor", place.Page)
	n.Search = "/applicants" + v.filteredWith("at", "", "view", "", "as", as) + "#q"
	if v.listing.WaitingFor == search.Me && v.listing.View == reviewView {
		n.Back = "/reviews"
	}
	return n
}

// applicantPath is the page of the route's applicant, with the list's filter.
func (v visit) applicantPath() string { return "/applicants/" + v.Path("applicant") + v.filtered() }

func (v visit) answerFiles(a *application.Applicant) web.Files {
	files := web.Files{}
	for _, slot := range a.OtherSlots() {
		f := a.Files[slot]
		if f.Question == "" {
			continue
		}
		file := web.File{Filename: f.Filename, Revision: f.Revision(), Status: f.Status, Reason: f.Reason}
		if f.Status == application.Ready {
			file.Link = v.Root + "/applicants/" + a.ID + "/files/" + string(slot)
		}
		files.Add(slot.Kind(), f.Question, file)
	}
	return files
}

// answers takes an applicant as the viewer sees them, and leaves out the questions that are hidden from the viewer.
func (v visit) answers(a *application.Applicant, p *posting.Posting) []web.Answer {
	viewer, all := a.Viewer(v.actor.Who(), p), web.Answers(p, a.Answers, v.answerFiles(a))
	return slices.DeleteFunc(all, func(shown web.Answer) bool {
		return !application.ReadsAnswer(viewer, p, shown.ID) && shown.Files == nil
	})
}

// reads reports whether the viewer may read the answers to a question.
func (v visit) reads(p *posting.Posting, questionID string) bool {
	return application.ReadsAnswer(application.ViewerOf(v.actor.Who(), p), p, questionID)
}

// step is a stage's button, with the digit that presses it.
type step struct {
	posting.Stage
	Key string
}

func steps(p *posting.Posting) (all []step) {
	for i, stage := range p.Pipeline() {
		all = append(all, step{Stage: stage})
		if i < 9 {
			all[i].Key = strconv.Itoa(i + 1)
		}
	}
	return all
}

type applicantPage struct {
	neighbours
	Applicant          *profile.Profile
	Answers            []web.Answer
	Steps              []step
	Values             []valueField
	Timeline           []entry
	RestOfTimeline     string // its address, if the timeline is too long for one page
	Photo, Resume      application.File
	Others, Earlier    []fileSlot
	Conflicts          []duplicates.LikelyDuplicate
	Manages            bool
	Applications       []other // the same person's others
	Offers             []*offer.Offer
	Exchange           exchange
	Reasons            []reasonGroup   // nil while the application goes on
	Targets            []posting.Stage // for a hiring manager who is no recruiter
	People             access.Directory
	ToTransfer         string
	Reviews            []stageReviews
	Appointments       []appointment
	ToWrite            string // the path of the form that writes to them
	ToReview           string // the path of the review page
	Consent            *company.Consent
	Filter             string // a query string
	Notice, Invitation *announce.Plan
	ResumeText         string // if a browser cannot show the file
	TextFailed         bool
	Now                time.Time
}

// Booked reports whether the applicant has an interview to come in their present stage.
func (d applicantPage) Booked() bool {
	i := d.Applicant.Interviews[d.Applicant.Stage]
	return i.Booked && !i.Begun(d.Now)
}

func showApplicant(v visit, a *profile.Profile) error {
	place, err := list.Around(v.ctx, v.actor, v.listing.Query, a.Applicant, a.Posting, v.listing.At, pageSize)
	if err != nil {
		return err
	}
	d := applicantPage{
		Applicant: a, Answers: v.answers(a.Applicant, a.Posting), Steps: steps(a.Posting), Others: slots(a, a.Answering("")...),
		Filter: v.filtered(),
		Photo:  a.Files[application.Photo], Resume: a.Files[application.Resume], neighbours: v.neighbours(place, a.Redacted), Now: v.actor.Now(),
		Earlier: slots(a, a.EarlierSlots()...), Conflicts: duplicates.Conflicting(a.Applicant, a.Matches), Manages: v.manages(a.Posting),
	}
	d.Values = v.valueFields(a.Viewer(v.actor.Who(), a.Posting), a.Posting, a.ID, a.StaffFields)
	if d.Resume.Text.Object != "" && d.Resume.ContentType != "application/pdf" {
		if d.ResumeText, err = profile.ResumeText(v.ctx, v.actor, a.ID); err != nil {
			telemetry.Log(v.ctx).Error("a résumé's text was not shown", "applicant_id", a.ID, "error", err)
			d.TextFailed = true
		}
	}
	reviews, err := review.Of(v.ctx, v.actor, a.ID)
	if err != nil {
		return err
	}
	lines, people, err := history.Of(v.ctx, v.actor, a.ID)
	if err != nil {
		return err
	}
	d.Reviews, d.People = reviewsByStage(a, reviews, people, place.Calibrations), people
	others, err := v.othersOf(a.ID)
	if err != nil {
		return err
	}
	if d.Applications = elsewhere(others[a.ID], a.PostingID); !d.Manages && a.InRound() == nil {
		d.Targets, d.Applications = v.targets(a.Posting, a.Stage), standing(d.Applications)
	}
	if v.listing.View == reviewView || !v.manages(a.Posting) {
		return v.showReview(d, reviews)
	}
	return v.showRecord(d, lines)
}

// MayOffer reports whether a new offer can be written.
func (d applicantPage) MayOffer() bool {
	a := d.Applicant
	return !a.Offers.Last().Open(d.Now) && a.InRound() == nil && a.Posting.OutcomeOf(a.Stage) == posting.InProcess
}

// showRecord adds what only recruiters see.
func (v visit) showRecord(d applicantPage, lines []history.Line) (err error) {
	a := d.Applicant
	if d.Offers, err = offer.Of(v.ctx, v.actor, a.ID); err != nil {
		return err
	}
	if !a.PoolOnly() && (a.Reason != "" || a.Withdrawn() || a.Posting.OutcomeOf(a.Stage) == posting.NotHired) {
		d.Reasons = v.reasons(a.Reason)
	}
	var endpoints map[string]string
	if v.Company.Webhooks > 0 {
		if endpoints, err = webhook.Names(v.ctx, v.actor); err != nil {
			return err
		}
	}
	if d.Exchange, err = v.exchange(a); err != nil {
		return err
	}
	d.Timeline, d.RestOfTimeline = v.pageOfTimeline(withConversation(v.timeline(a, lines, d.People, endpoints), a, d.Exchange))
	if _, open := v.reviewStage(a); open {
		d.ToReview = "/applicants/" + a.ID + v.filteredWith("view", reviewView)
	}
	summary := search.Summarize(a.Applicant, a.Posting)
	schedule, err := announce.ScheduleOf(v.ctx, v.actor, summary)
	if err != nil {
		return err
	}
	d.Notice, d.Invitation = schedule.Notice(summary), schedule.Invitation(summary)
	d.ToWrite = "/postings/" + a.PostingID + "/messages" + v.filteredWith("from", a.ID)
	d.ToTransfer = "/postings/" + a.PostingID + "/transfers" + v.filteredWith("from", a.ID)
	if d.Appointments, err = v.appointments(a); err != nil {
		return err
	}
	if a.Held(d.Now) && !v.Form.Has("hold") {
		v.Form.Set("reason", a.Hold.Reason)
		v.Form.Set("until", v.dayOf(a.Hold.Until))
	}
	if a.Consent != nil {
		if d.Consent, err = company.GetConsent(v.ctx, v.actor, a.Consent.Version); err != nil {
			return err
		}
	}
	return v.Show("applicant", a.Name, d)
}

type stageForm struct {
	Stage  string   `form:"stage"`
	Notify bool     `form:"notify"`
	Seen   string   `form:"seen"`    // their stage, as the page showed it
	AskFor []string `form:"ask_for"` // the stages that would turn them down while they have an interview
}

// setStage moves one applicant at once. A move with a notice, or with an interview to decide on, is previewed first.
func setStage(v visit, form stageForm) error {
	if form.Notify || slices.Contains(form.AskFor, form.Stage) {
		return onApplicant(func(v visit, a *profile.Profile) error {
			request := move.Request{PostingID: a.PostingID, IDs: []string{a.ID}, ExpectStage: form.Seen, ToStage: form.Stage}
			request.IncludeUnreviewed = true // they were picked on their own page
			return v.preview(request, with(showApplicant, a))
		})(v)
	}
	err := usererr.At("seen", "required", "This is required.")
	if form.Seen != "" {
		err = profile.Update(v.ctx, v.actor, v.Path("applicant"), profile.Edit{ExpectStage: form.Seen, Stage: &form.Stage})
	}
	return v.finish(err, onApplicant(showApplicant), v.applicantPath(), moved)
}

// setPosition moves an applicant to another position, or records that they have been told of theirs.
func setPosition(v visit) (err error) {
	if id, seen := v.Path("applicant"), v.Form.Get("seen"); v.Checked("told") {
		err = notified.MarkPosition(v.ctx, v.actor, id, seen)
	} else {
		err = profile.Update(v.ctx, v.actor, id, profile.Edit{Position: new(v.Form.Get("position")), ExpectPosition: &seen})
	}
	return v.finish(err, onApplicant(showApplicant), v.applicantPath(), saved)
}

func letStand(v visit) error {
	choice := profile.Choice{DifferentPeople: v.Checked("different_people"), ExpectStage: v.Form.Get("seen")}
	return v.finish(profile.LetStand(v.ctx, v.actor, v.Path("applicant"), choice), onApplicant(showApplicant), v.applicantPath(), saved)
}
