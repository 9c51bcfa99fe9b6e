package company

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// Limits on a company's reasons, which are stored with the company.
const (
	MaxReasons        = 40
	maxRemovedReasons = 60
)

// Side says who ended an application.
type Side string

const (
	ByCompany   Side = "company"
	ByApplicant Side = "applicant"
)

func (s Side) Label() phrase.Phrase {
	if s == ByApplicant {
		return phrase.New("They declined")
	}
	return phrase.New("We declined")
}

// Reason is why an application ended without a hire. Applicants never see one.
type Reason struct {
	ID    string `json:"id,omitempty" doc:"Made up if left out."`
	Label string `json:"label"`
	By    Side   `json:"by" enum:"company,applicant" doc:"Who declined. It cannot be changed."`
}

// The reasons that Jiwon gives by itself. They keep their meaning even if a company takes them off its list.
const (
	Withdrew      = "withdrew"
	DeclinedOffer = "declined_offer"
	Transferred   = "transferred"
)

func standardReasons(language string) []Reason {
	reason := func(id string, by Side, label phrase.Phrase) Reason { return Reason{id, label.In(language), by} }
	return []Reason{
		reason("not_qualified", ByCompany, phrase.New("Lacks the required skills or experience")),
		reason("better_candidate", ByCompany, phrase.New("Another applicant was stronger")),
		reason("interview", ByCompany, phrase.New("Did not pass the interview or test")),
		reason("position_filled", ByCompany, phrase.New("The job was filled or cancelled")),
		reason("do_not_reconsider", ByCompany, phrase.New("Do not reconsider")),
		reason(Transferred, ByCompany, phrase.New("Transferred to another posting")),
		reason("other_offer", ByApplicant, phrase.New("Took another job")),
		reason("pay", ByApplicant, phrase.New("Pay or conditions")),
		reason("no_response", ByApplicant, phrase.New("Stopped answering")),
		reason(DeclinedOffer, ByApplicant, phrase.New("Declined our offer")),
		reason(Withdrew, ByApplicant, phrase.New("Withdrew for another reason")),
	}
}

// Reasons returns those that staff can choose: the company's own list, or else the standard one.
func (c *Company) Reasons() []Reason {
	if len(c.OwnReasons) == 0 {
		return standardReasons(c.Language)
	}
	return c.OwnReasons
}

// Reason finds a reason by its id. For one that is off the list it reports false, but still returns the label and side.
func (c *Company) Reason(id string) (Reason, bool) {
	all := slices.Concat(c.Reasons(), c.RemovedReasons, standardReasons(c.Language))
	if i := slices.IndexFunc(all, func(r Reason) bool { return r.ID == id }); i >= 0 {
		return all[i], i < len(c.Reasons())
	}
	return Reason{ID: id, Label: id}, false
}

// ChosenReason returns the reason that staff have named, or none for "". It refuses one that is not on the list.
func (c *Company) ChosenReason(id string) (Reason, error) {
	reason, listed := c.Reason(id)
	if id != "" && !listed {
		return reason, usererr.At("reason", "unknown_reason", "The company has no such reason.")
	}
	return reason, nil
}

// editReasons replaces the list. A reason that leaves it still labels the applicants who have it.
func (c *Company) editReasons(given []Reason, problems *usererr.Fields) {
	if len(given) == 0 || len(given) > MaxReasons {
		problems.Add("reasons", "out_of_range", "Give from %s to %s.", 1, MaxReasons)
		return
	}
	var reasons []Reason
	for i, r := range given {
		var err error
		at := fmt.Sprintf("reasons[%d]", i)
		if r.ID = cmp.Or(r.ID, ident.Short()); !ident.Choosable(r.ID) {
			problems.Add(at+".id", "bad_id", "Use up to 64 letters, digits, hyphens and underscores.")
		}
		r.Label, err = normal.RequiredLine(r.Label, 60)
		problems.Check(at+".label", err)
		if slices.ContainsFunc(reasons, func(o Reason) bool { return o.ID == r.ID || o.By == r.By && strings.EqualFold(o.Label, r.Label) }) {
			problems.Add(at+".label", "repeated", "“%s” is given twice.", r.Label)
		}
		if was, _ := c.Reason(r.ID); r.By != ByCompany && r.By != ByApplicant {
			problems.Add(at+".by", "unknown_value", "Choose one of: %s.", "company, applicant")
		} else if cmp.Or(was.By, r.By) != r.By {
			problems.Add(at+".by", "side_fixed", "Who declined cannot be changed, since reports rest on it. Add another reason instead.")
		}
		reasons = append(reasons, r)
	}
	if slices.Equal(reasons, c.Reasons()) {
		return
	}
	removed := slices.DeleteFunc(slices.Concat(c.OwnReasons, c.RemovedReasons), func(old Reason) bool {
		return slices.ContainsFunc(reasons, func(r Reason) bool { return r.ID == old.ID })
	})
	if len(removed) > maxRemovedReasons {
		problems.Add("reasons", "too_many_removed", "At most %s reasons can be removed. Rename one instead.", maxRemovedReasons)
	}
	c.OwnReasons, c.RemovedReasons = reasons, removed
}
