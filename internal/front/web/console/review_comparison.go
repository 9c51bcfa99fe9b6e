package console

import (
	"maps"
	"net/url"
	"slices"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/review/calibration"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// maxCompared is how many applicants stand side by side.
const maxCompared = 8

var errCompared = usererr.Invalid("too_many", "Select from 2 to %s applicants to compare.", maxCompared)

// finalist is one column of a comparison.
type finalist struct {
	*profile.Profile
	Stages map[string]stageReviews
}

// Mean is the mean of one criterion's scores in a stage, on the stage's scale, or 0.
func (f finalist) Mean(stage, label string) float64 {
	var sum, count float64
	for _, r := range f.Stages[stage].Given {
		for _, c := range r.Card.Criteria {
			if c.Label == label {
				sum, count = sum+r.Card.Scale.OutOfFive(float64(r.Scores[c.ID])), count+1
			}
		}
	}
	return f.Stages[stage].Scale.Points(sum / max(count, 1))
}

// comparedStage is a stage in which any of the finalists was reviewed.
type comparedStage struct {
	posting.Stage
	Criteria []string // labels
}

type comparisonPage struct {
	Posting   opening
	Finalists []finalist
	Stages    []comparedStage // the latest first
	Missing   int
	Viewer    application.Viewer // a reviewer by default, since the page is for a meeting with them
	Filter    string
}

// startComparison leads from a selection to an address that can be shared.
func startComparison(v visit, o opening) error {
	who, err := v.selected(o.ID)
	if err != nil {
		return v.retry(err, listApplicants)
	}
	people, err := v.byStage(who)
	ids := slices.Concat(slices.Collect(maps.Values(people))...)
	if err == nil && (len(ids) < 2 || len(ids) > maxCompared) {
		err = errCompared
	}
	query := url.Values{"id": slices.Sorted(slices.Values(ids))}
	maps.Copy(query, v.parameters)
	return v.finish(err, listApplicants, o.Path+"/comparison"+web.QueryString(query), "")
}

// compare shows some applicants side by side.
func compare(v visit, o opening) error {
	ids, d := v.Request.URL.Query()["id"], comparisonPage{Posting: o, Filter: v.filteredWith("posting_id", o.ID)}
	if len(ids) > maxCompared {
		return errCompared
	}
	if d.Viewer = application.Reviewers; v.Query("private") != "" {
		d.Viewer = application.Recruiters
	}
	calibrations, err := list.Calibrations(v.ctx, v.actor, o.ID)
	if err != nil {
		return err
	}
	for _, id := range ids {
		switch f, err := v.finalist(id, d.Viewer, calibrations); {
		case usererr.Is(err, usererr.KindNotFound), err == nil && f.PostingID != o.ID:
			d.Missing++
		case err != nil:
			return err
		default:
			d.Finalists = append(d.Finalists, f)
		}
	}
	if d.Viewer.Reviews() {
		d.blind()
	}
	for _, stage := range slices.Backward(o.Pipeline()) {
		if compared, reviewed := comparedIn(stage, d.Finalists); reviewed {
			d.Stages = append(d.Stages, compared)
		}
	}
	return v.show("comparison", phrase.New("Side by side"), d)
}

// blind hides who the finalists are, if the posting is blind in the stage of any of them.
func (d *comparisonPage) blind() {
	if !slices.ContainsFunc(d.Finalists, func(f finalist) bool { return d.Posting.Blind && d.Posting.BlindAt(f.Stage, true) }) {
		return
	}
	d.Viewer = application.BlindReviewers
	for _, f := range d.Finalists {
		f.Applicant = f.For(d.Viewer, d.Posting.Posting)
		for _, stage := range f.Stages {
			for _, r := range stage.Given {
				if !r.Blind {
					r.Comment = ""
				}
			}
		}
	}
}

func (v visit) finalist(id string, viewer application.Viewer, calibrations map[string]*calibration.Calibration) (finalist, error) {
	a, err := profile.View(v.ctx, v.actor, id)
	if err != nil {
		return finalist{}, err
	}
	reviews, err := review.Of(v.ctx, v.actor, id)
	f := finalist{a, map[string]stageReviews{}}
	for _, stage := range reviewsByStage(a, reviews, nil, calibrations) {
		if viewer.Reviews() {
			stage.Bonus = 0
		}
		f.Stages[stage.Stage.ID] = stage
	}
	return f, err
}

func comparedIn(stage posting.Stage, finalists []finalist) (compared comparedStage, reviewed bool) {
	compared.Stage = stage
	for _, f := range finalists {
		for _, r := range f.Stages[stage.ID].Given {
			reviewed = true
			for _, c := range r.Card.Criteria {
				if len(r.Card.Criteria) > 1 && !slices.Contains(compared.Criteria, c.Label) {
					compared.Criteria = append(compared.Criteria, c.Label)
				}
			}
		}
	}
	return compared, reviewed
}

func (d comparisonPage) Fields() []posting.StaffField {
	return slices.DeleteFunc(slices.Clone(d.Posting.StaffFields), func(f posting.StaffField) bool {
		return !application.ReadsField(d.Viewer, d.Posting.Posting, f.ID)
	})
}

func (d comparisonPage) Questions() []posting.Question {
	return slices.DeleteFunc(slices.Clone(d.Posting.Questions), func(q posting.Question) bool {
		return !application.ReadsAnswer(d.Viewer, d.Posting.Posting, q.ID) || q.Type == posting.File
	})
}
