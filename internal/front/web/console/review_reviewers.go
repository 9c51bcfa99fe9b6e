package console

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// roundPage is where a recruiter runs the reviews of one stage.
type roundPage struct {
	Posting    opening
	Stage      posting.Stage
	Stages     []posting.Stage // those in which anyone is reviewed
	SeeThrough []phrase.Phrase // warnings of reviewers who can see names anyway
	Card       posting.Scorecard
	Progress   []*review.Progress
	Behind     bool     // a present reviewer has reviews left
	Reviewers  []string // names
	Chart      calibrationChart
}

// showRound opens on the stage with the most reviews waiting, or else the first in process with anyone in it.
func showRound(v visit, o opening) error {
	all, err := review.ProgressOf(v.ctx, v.actor, list.Everyone, o.ID)
	if err != nil {
		return err
	}
	names, err := access.Names(v.ctx, v.actor)
	if err != nil {
		return err
	}
	members, err := team.Colleagues(v.ctx, v.actor)
	if err != nil {
		return err
	}
	d, waiting := roundPage{Posting: o}, map[string]int{}
	for _, p := range all {
		waiting[p.Stage] += p.Waiting
	}
	d.Stages = slices.DeleteFunc(slices.Clone(o.Pipeline()), func(s posting.Stage) bool {
		_, reviewed := waiting[s.ID]
		return s.Means() != posting.InProcess && !reviewed
	})
	d.Stage = fullest(d.Stages, func(stage string) int { return waiting[stage] })
	if i := slices.IndexFunc(d.Stages, func(s posting.Stage) bool { return s.ID == v.Query("stage") }); i >= 0 {
		d.Stage = d.Stages[i]
	} else if waiting[d.Stage.ID] == 0 {
		d.Stage = fullest(o.InProcess(), func(stage string) int { return min(o.Counts[stage], 1) })
	}
	for _, m := range members {
		if m.SeesThrough(o.PostingTeam) && o.HasReviewer(m.ID) {
			d.SeeThrough = append(d.SeeThrough, m.SeesThroughWarning())
		}
	}
	d.Card, d.Progress = o.Scorecards[d.Stage.ID], slices.DeleteFunc(all, func(p *review.Progress) bool { return p.Stage != d.Stage.ID })
	slices.SortFunc(d.Progress, func(a, b *review.Progress) int { return strings.Compare(a.Name, b.Name) })
	d.Behind = slices.ContainsFunc(d.Progress, func(p *review.Progress) bool { return p.Waiting > 0 && !p.Departed })
	for _, id := range o.AllReviewers() {
		d.Reviewers = append(d.Reviewers, withPositions(names[id], o.Posting, id))
	}
	if d.Chart, err = v.calibrationChart(o.ID, d.Stage.ID, names); err != nil {
		return err
	}
	return v.show("round", phrase.New("Reviews"), d)
}

func (v visit) roundPath(o opening) string {
	return o.Path + "/reviews" + v.filtered()
}

func inviteReviewer(v visit, o opening) error {
	r := team.Reviewer{Email: v.Form.Get("email"), Name: v.Form.Get("name"), Position: v.Form.Get("position")}
	if r.Position == "" && o.PositionQuestion != "" { // seeing every position is never the default
		return v.retry(usererr.At("position", "required", "This is required."), with(showRound, o))
	} else if r.Position == "*" && !o.HasPosition(r.Position) {
		r.Position = ""
	}
	_, err := team.InviteReviewer(v.ctx, v.actor, o.ID, r, "")
	return v.finish(err, with(showRound, o), v.roundPath(o), reviewerAdded)
}

func remind(v visit, o opening) error {
	reminder := review.Reminder{Stage: v.listing.Stage, Reviewers: v.Form["member"]}
	_, err := review.Remind(v.ctx, v.actor, list.Everyone, o.ID, reminder, v.Form.Get("key")+v.Form.Get("member"))
	return v.finish(err, with(showRound, o), v.roundPath(o), reminded)
}

type termsForm struct {
	Stage        string   `form:"stage"`
	Reviewers    []string `form:"reviewers"`
	PerApplicant int      `form:"per_applicant"`
	From         string   `form:"from"`
}

type termsPage struct {
	Posting         opening
	Filter, From    string // From is a name
	Stages, Members []web.Option
	Chosen          url.Values // the selection, to be sent again
}

// previewAssignment asks for the terms, and then leads to a dry run.
func previewAssignment(v visit, o opening) error {
	form, err := web.Bind[termsForm](v.Form)
	if err != nil {
		return v.retry(err, with(askForTerms, o))
	}
	who := bulk.Request{PostingID: o.ID, DryRun: true}
	if form.From == "" {
		if who, err = v.selected(o.ID); err != nil {
			return v.retry(err, listApplicants)
		}
	}
	if !v.Checked("asked") {
		stage, err := v.stageToAssign(o, who)
		if err != nil {
			return v.retry(err, listApplicants)
		}
		v.Form.Set("stage", cmp.Or(form.Stage, stage))
		v.Form["reviewers"], v.Form["per_applicant"] = o.AllReviewers(), []string{strconv.Itoa(max(1, min(2, len(o.AllReviewers()))))}
		return askForTerms(v, o)
	}
	if form.From == "" && form.PerApplicant == 0 {
		form.PerApplicant = -1 // not the API's default: the command refuses it with its range
	}
	id, err := review.Assign(v.ctx, v.actor, list.Everyone, review.Request{Request: who, Terms: review.Terms(form)}, "")
	return v.finish(err, with(askForTerms, o), "/assignments/"+id+v.filtered(), "")
}

// stageToAssign is the list's stage or, if it has none or the selected have passed it, the stage that most are in.
func (v visit) stageToAssign(o opening, who bulk.Request) (string, error) {
	people, err := v.byStage(who)
	present := fullest(o.InProcess(), func(stage string) int { return len(people[stage]) }).ID
	listed := cmp.Or(v.listing.ScoreStage, v.listing.Stage)
	if listed != "" && (len(people) == 0 || o.OutcomeOf(listed) == posting.InProcess && !o.Passed(present, listed)) {
		return listed, err
	}
	return present, err
}

func askForTerms(v visit, o opening) error {
	members, err := team.Colleagues(v.ctx, v.actor)
	if err != nil {
		return err
	}
	names, err := access.Names(v.ctx, v.actor)
	if err != nil {
		return err
	}
	d := termsPage{Posting: o, Filter: v.filtered(), From: names[v.Form.Get("from")], Chosen: v.chosen(), Stages: stageOptions(o.InProcess())}
	d.Chosen["from"] = v.Form["from"]
	d.Members = slices.DeleteFunc(v.onPosting(members, o), func(m web.Option) bool { return m.Value == v.Form.Get("from") })
	return v.show("terms", phrase.New("Assign reviewers"), d)
}

// onPosting offers the members who can see a posting.
func (v visit) onPosting(members []*access.Member, o opening) (options []web.Option) {
	names := access.NamesOf(members)
	for _, m := range members {
		if m.Identity(v.Company.ID).RoleIn(o.PostingTeam) != "" {
			options = append(options, web.Option{Value: m.ID, Label: withPositions(names[m.ID], o.Posting, m.ID)})
		}
	}
	return options
}

type assignmentPage struct {
	workPage
	Assignment *review.Assignment
	Stage      string
	People     access.Directory
	Mailed     int // how many reviewers get anyone
}

func showAssignment(v visit) error {
	t, r, err := review.Assignments.Get(v.ctx, v.actor, v.Path("assignment"))
	if err != nil {
		return err
	}
	d := assignmentPage{Assignment: t}
	if d.workPage, err = v.workPage(r); err != nil {
		return err
	}
	if d.People, err = access.Names(v.ctx, v.actor); err != nil {
		return err
	}
	for _, count := range t.Planned {
		d.Mailed += min(count, 1)
	}
	d.Stage = d.Posting.Posting.StageName(t.Stage)
	return v.show("assignment", phrase.New("Assign reviewers"), d)
}

func confirmAssignment(v visit) error {
	id, err := review.Assign(v.ctx, v.actor, list.Everyone, review.Request{Request: bulk.Request{Preview: v.Path("assignment")}}, "")
	return v.finish(err, showAssignment, "/assignments/"+id+v.filtered(), "")
}
