package console

import (
	"cmp"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/tagging"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// remarksShown is how many of the skipped, and of the unreachable, a page names.
const remarksShown = 200

var errNobodySelected = usererr.Invalid("nobody_selected", "Select at least one applicant.")

// seenStages returns, by id, the stage in which the page showed each of those ticked.
func (v visit) seenStages() map[string]string {
	seen := map[string]string{}
	for _, id := range v.Form["id"] {
		seen[id] = v.Form.Get("seen." + id)
	}
	return seen
}

// selected asks for a preview of those ticked in the list, or of all who match it.
func (v visit) selected(postingID string) (bulk.Request, error) {
	r := bulk.Request{PostingID: postingID, DryRun: true}
	if v.Checked("all") {
		r.Filter, r.Except = &v.listing.Filter, v.Form["except"]
		r.Filter.People = cmp.Or(v.Form.Get("people"), r.Filter.People)
		if asOf := v.Form.Get("as_of"); asOf != "" && r.AsOf.UnmarshalText([]byte(asOf)) != nil {
			return r, usererr.Invalid("malformed", "This cannot be read. Reload the page, and enter it again.")
		}
		return r, nil
	}
	r.IDs, r.Seen = v.Form["id"], v.seenStages()
	if len(r.IDs) == 0 {
		return r, errNobodySelected
	}
	return r, nil
}

// byStage returns the ids of the selected applicants, by stage.
func (v visit) byStage(r bulk.Request) (map[string][]string, error) {
	ids := map[string][]string{}
	for id, stage := range r.Seen {
		ids[stage] = append(ids[stage], id)
	}
	if r.Filter == nil {
		return ids, nil
	}
	filter := *r.Filter
	filter.PostingID = r.PostingID
	matches, err := list.Everyone(v.ctx, v.actor, filter)
	for _, s := range matches.Summaries {
		if !slices.Contains(r.Except, s.ID) {
			ids[s.Stage] = append(ids[s.Stage], s.ID)
		}
	}
	return ids, err
}

// fullest returns the stage with the most applicants, or the earliest of equals.
func fullest(stages []posting.Stage, count func(stage string) int) posting.Stage {
	if len(stages) == 0 {
		return posting.Stage{}
	}
	return slices.MaxFunc(stages, func(a, b posting.Stage) int { return count(a.ID) - count(b.ID) })
}

// workPage is what the pages about work on a selection share.
type workPage struct {
	Work      *bulk.Report
	Posting   opening
	Stages    []tab    // with how many of the selected are in each
	Taken     []string // the first ids of a preview
	Skipped   []bulk.Remark
	Conflicts []string
	Records   string // the first part of the path of such work, such as "moves"
	Names     names
	Filter    string
}

// workPage also looks up the names of the applicants in others.
func (v visit) workPage(r *bulk.Report, others ...bulk.Remark) (d workPage, err error) {
	d = workPage{Work: r, Skipped: r.Skipped[:min(len(r.Skipped), remarksShown)], Filter: v.filtered()}
	d.Records = v.Frame.(frame).Section
	if d.Posting, err = v.posting(r.PostingID); err != nil {
		return d, err
	}
	if r.DryRun {
		d.Taken = r.IDs[:min(len(r.IDs), pageSize)]
		for _, stage := range d.Posting.Pipeline() {
			if count := r.Stages()[stage.ID]; count > 0 {
				d.Stages = append(d.Stages, tab{Stage: stage, Count: count})
			}
		}
	}
	d.Conflicts = r.Conflicts[:min(len(r.Conflicts), remarksShown)]
	ids := slices.Concat(d.Taken, d.Conflicts)
	for _, remark := range slices.Concat(d.Skipped, others) {
		ids = append(ids, remark.ApplicantID)
	}
	if d.Names, err = application.Labels(v.ctx, v.actor, ids); err != nil {
		return d, err
	}
	damaged, err := bulk.NamesOfDamaged(v.ctx, v.actor, r.PostingID, d.Skipped)
	for id, name := range damaged {
		d.Names[id] = application.Label{Name: name}
	}
	return d, err
}

type tagForm struct {
	Tags     string `form:"tags"` // separated by commas
	Removing bool   `form:"removing"`
	Remove   string `form:"remove"` // one tag, as it is
}

func (f tagForm) tags() tagging.Tags {
	switch typed := strings.Split(f.Tags, ","); {
	case f.Remove != "":
		return tagging.Tags{Remove: []string{f.Remove}}
	case f.Removing:
		return tagging.Tags{Remove: typed}
	default:
		return tagging.Tags{Add: typed}
	}
}

func tagApplicant(v visit, form tagForm) error {
	return v.finish(tagging.One(v.ctx, v.actor, v.Path("applicant"), form.tags()), onApplicant(showApplicant), v.applicantPath(), "")
}

func previewTagging(v visit, form tagForm) error {
	who, err := v.selected(v.Path("posting"))
	var id string
	if err == nil {
		id, err = tagging.Start(v.ctx, v.actor, list.Everyone, tagging.Request{Request: who, Tags: form.tags()}, "")
	}
	return v.finish(err, listApplicants, "/taggings/"+id+v.filtered(), "")
}

type taggingPage struct {
	workPage
	Tagging *tagging.Tagging
}

func showTagging(v visit) error {
	t, r, err := tagging.Taggings.Get(v.ctx, v.actor, v.Path("tagging"))
	if err != nil {
		return err
	}
	d, err := v.workPage(r)
	if err != nil {
		return err
	}
	return v.show("tagging", phrase.New("Tag applicants"), taggingPage{d, t})
}

func confirmTagging(v visit) error {
	id, err := tagging.Start(v.ctx, v.actor, list.Everyone, tagging.Request{Request: bulk.Request{Preview: v.Path("tagging")}}, "")
	return v.finish(err, showTagging, "/taggings/"+id+v.filtered(), "")
}
