package console

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/platform/phrase"
)

// reason is the label of a reason, or "".
func (v visit) reason(id string) string {
	if id == "" {
		return ""
	}
	r, _ := v.Company.Reason(id)
	return r.Label
}

// reasonGroup is the reasons of one side.
type reasonGroup struct {
	Side    company.Side
	Reasons []company.Reason
}

// reasons returns those to choose from. They include the present one, even if it is off the list.
func (v visit) reasons(present string) (groups []reasonGroup) {
	all := slices.Clone(v.Company.Reasons())
	if r, listed := v.Company.Reason(present); present != "" && !listed {
		all = append(all, r)
	}
	for _, side := range []company.Side{company.ByCompany, company.ByApplicant} {
		groups = append(groups, reasonGroup{side, slices.DeleteFunc(slices.Clone(all), func(r company.Reason) bool { return r.By != side })})
	}
	return groups
}

// setReason saves why an application has ended, unless its stage or its reason has changed since the page showed them.
func setReason(v visit, a *profile.Profile) error {
	err, reason := application.ErrStale, v.Form.Get("reason")
	if a.Reason == v.Form.Get("seen_reason") || a.Reason == reason {
		err = profile.Update(v.ctx, v.actor, a.ID, profile.Edit{Version: a.Version, ExpectStage: v.Form.Get("seen"), Reason: &reason})
	}
	return v.finish(err, with(showApplicant, a), v.applicantPath(), saved)
}

const blankReasons = 3

func reasonField(row int, name string) string { return fmt.Sprintf("reasons[%d].%s", row, name) }

// fillReasons puts reasons in the form's rows, and returns the rows' names, with some blank ones at the end.
func (v visit) fillReasons(reasons []company.Reason) (rows []string) {
	maps.DeleteFunc(v.Form, func(name string, _ []string) bool { return strings.HasPrefix(name, "reasons[") })
	for i, r := range append(slices.Clone(reasons), make([]company.Reason, blankReasons)...) {
		v.Form.Set(reasonField(i, "id"), r.ID)
		v.Form.Set(reasonField(i, "label"), r.Label)
		v.Form.Set(reasonField(i, "by"), string(r.By))
		rows = append(rows, reasonField(i, ""))
	}
	return rows
}

func (v visit) typedReasons() (reasons []company.Reason) {
	for i := 0; v.Form.Has(reasonField(i, "label")); i++ {
		typed := func(name string) string { return strings.TrimSpace(v.Form.Get(reasonField(i, name))) }
		if typed("label") != "" {
			reasons = append(reasons, company.Reason{ID: typed("id"), Label: typed("label"), By: company.Side(typed("by"))})
		}
	}
	return reasons
}

func (v visit) reasonParts(reasons []company.Reason) []web.Part {
	var labels []string
	for _, r := range reasons {
		labels = append(labels, r.Label)
	}
	return []web.Part{{Key: "reasons", Label: v.Say(phrase.New("Reasons")), Value: fmt.Sprint(reasons), Words: strings.Join(labels, ", ")}}
}

func editReasons(v visit, settings company.Settings) error {
	stored := settings.Company.Reasons()
	show := func(v visit, reasons []company.Reason) error {
		return v.show("reasons", phrase.New("Reasons"), v.fillReasons(reasons))
	}
	if !v.Posted() {
		v.See(v.reasonParts(stored))
		return show(v, stored)
	}
	typed := v.typedReasons()
	onlyTheirs := v.Compare(v.reasonParts(typed), v.reasonParts(stored))
	if onlyTheirs["reasons"] {
		typed = stored
	}
	err := v.Adopt(onlyTheirs, nil, nil)
	if err == nil {
		_, err = company.EditSettings(v.ctx, v.actor, company.Edit{Version: settings.Company.Version(), Reasons: &typed})
	}
	return v.finish(err, with(show, typed), "/settings/reasons", saved)
}
