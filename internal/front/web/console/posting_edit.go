package console

import (
	"strconv"
	"strings"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/usererr"
)

type postingFields struct {
	Title         string             `form:"title"`
	Description   string             `form:"description"`
	Location      string             `form:"location"`
	Remote        bool               `form:"remote"`
	Language      string             `form:"language"`
	Team          string             `form:"team"`
	Employment    posting.Employment `form:"employment_type"`
	Markdown      bool               `form:"markdown"`
	Draft         bool               `form:"draft"` // only a new posting's form has it
	Followers     string             `form:"followers"`
	RetentionDays *string            `form:"retention_days"` // only an admin's form has it
	Reviewers     []string           `form:"reviewers"`
	Recruiters    []string           `form:"recruiters"`
	Blind         bool               `form:"blind"`
	BlindStages   []string           `form:"blind_stages"`
	BlindFile     string             `form:"blind_file"`
	Restricted    bool               `form:"restricted"`
}

func (e postingEditor) edit(questions []posting.Question, stages []posting.Stage) (posting.Edit, error) {
	form, err := web.Bind[postingFields](e.Form)
	if err != nil {
		return posting.Edit{}, err
	}
	need := func(name string) posting.Need { return posting.Need(e.Form.Get("fields." + name)) }
	edit := posting.Edit{
		Version: e.stored.Version(), Title: &form.Title, Description: &form.Description, Location: &form.Location, Remote: &form.Remote,
		Language: &form.Language, Questions: &questions, Stages: &stages, Followers: new(items(form.Followers, "\n,; ")),
		Reviewers: &form.Reviewers, Recruiters: &form.Recruiters, Blind: &form.Blind, Restricted: &form.Restricted,
		Digest: new(posting.Digest(e.Form.Get("digest"))), Team: &form.Team, Employment: &form.Employment, Format: new(posting.Plain),
		Fields: posting.Fields{Phone: need("phone"), Photo: need("photo"), Resume: need("resume")},
		Owner:  new(e.Form.Get("owner")), Target: whole(e.Form.Get("target")),
	}
	if form.Blind { // otherwise the form hides them
		edit.BlindStages, edit.BlindFile = &form.BlindStages, &form.BlindFile
	}
	if form.Markdown {
		edit.Format = new(posting.Markdown)
	}
	if form.Draft {
		edit.Status = new(posting.Draft)
	}
	var problems usererr.Fields
	switch {
	case form.RetentionDays == nil && e.stored.ID == "":
		edit.DecisionDays = &e.stored.DecisionDays
	case form.RetentionDays == nil:
	case strings.TrimSpace(*form.RetentionDays) == "": // applicants are kept
		edit.RetentionDays, edit.DecisionDays = new(0), new(0)
	default:
		days := whole(*form.RetentionDays)
		problems.Check("retention_days", checkRetention(*days))
		edit.RetentionDays, edit.DecisionDays = days, new(0)
		if e.Form.Get("retention_rule") == fromDecision {
			edit.RetentionDays, edit.DecisionDays = new(0), days
		}
	}
	// An untouched time keeps its seconds.
	moment := func(name string) *time.Time {
		entered := e.Form.Get(name)
		if entered == e.storedFields().Get(name) {
			return nil
		}
		at, err := time.ParseInLocation(localTime, entered, e.Zone())
		if err != nil && entered != "" {
			problems.Add(name, "bad_time", "Enter a date that exists, and a time. Or clear all of it.")
		}
		return &at
	}
	edit.OpensAt, edit.ClosesAt = moment("opens_at"), moment("closes_at")
	return edit, problems.Err()
}

// whole reads a count. Anything else becomes -1, which the command refuses, naming the allowed range.
func whole(text string) *int {
	if text = strings.TrimSpace(text); text == "" {
		return new(0)
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		n = -1
	}
	return &n
}

// checkRetention refuses 0, which a reader could take for "at once", "for ever" or "the default".
func checkRetention(days int) error {
	const most = 3650
	if days < 1 || days > most {
		return usererr.Invalid("out_of_range", "Enter a number from %s to %s.", 1, most)
	}
	return nil
}

// emptyIfZero writes a number for a field in which empty means none.
func emptyIfZero(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
