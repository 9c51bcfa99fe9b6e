package application

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

// Limits on what one applicant may give.
const (
	MaxName        = 100
	MaxChannel     = 60
	MaxAnswer      = posting.MaxLength
	MaxAnswerBytes = 300_000
)

// notAName matches a dash typed for "none", or a phone number in the wrong field.
var notAName = lazily(`^[^\pL\pN]+$|^\+?[0-9 ()./-]{7,}$`)

// Details is what a person says about themselves.
type Details struct {
	Name    string  `json:"name,omitempty"`
	Email   string  `json:"email,omitempty"`
	Phone   string  `json:"phone,omitempty"`
	Answers Answers `json:"answers,omitempty"`
	Profile string  `json:"profile_url,omitempty"` // only staff give one, for someone whom they have found
}

// Giver says who enters details. An applicant must fill in the required fields; staff enter what they have.
type Giver bool

const (
	Staff Giver = false
	Self  Giver = true
)

// Normal returns the details in their normal form, or a user error that lists every
// bad field: name, email, phone and answers.<question id>.
func (d Details) Normal(by Giver, p *posting.Posting, region string) (Details, error) {
	return Details{}.Corrected(d, by, p, region)
}

// Corrected is [Details.Normal] for a change to d. Unchanged values are not checked against the form again, since the
// form may have changed.
func (d Details) Corrected(to Details, by Giver, p *posting.Posting, region string) (Details, error) {
	var problems usererr.Fields
	var out Details
	var err error
	isNew := d.Name == ""

	out.Name, err = normal.RequiredLine(to.Name, MaxName)
	if err == nil && notAName().MatchString(out.Name) {
		err = usererr.Invalid("not_a_name", "A name has at least one letter.")
	}
	problems.Check("name", err)
	var emailErr error
	out.Email, emailErr = normal.Email(to.Email)
	if by == Self {
		out.Email, emailErr = normal.RequiredEmail(to.Email)
	}
	problems.Check("email", emailErr)
	if out.Phone, err = normal.Phone(to.Phone, region); err == nil && by == Self && (isNew || out.Phone != d.Phone) {
		err = p.Fields.Phone.Check(out.Phone != "")
	}
	problems.Check("phone", err)
	if out.Email+out.Phone+strings.TrimSpace(to.Profile) == "" && emailErr == nil && err == nil {
		problems.Add("email", "contact_required", "Give an email address or a phone number.")
	}
	link, err := normalAnswer(posting.StaffField{Type: posting.URL}.Question(), []string{to.Profile})
	problems.Check("profile_url", err)
	out.Profile = cmp.Or(link...)
	out.Answers, err = answering{by: by, isNew: isNew, was: d.Answers, removed: p.Removed}.normal(p.Questions, to.Answers)
	problems.Check("answers", err)
	if out.Answers.Size() > MaxAnswerBytes {
		problems.Add("answers", "answers_too_large", "All answers together may take at most %s KB.", MaxAnswerBytes/1000)
	}
	return out, problems.Err()
}

// Patch is a change to details. A nil field is left as it is.
type Patch struct {
	Name, Email, Phone *string
	Profile            *string
	Answers            Answers // only those that change; an empty one is removed
}

// With returns the details as patched, not yet checked.
func (d Details) With(patch Patch) Details {
	to := Details{
		Name: normal.Given(patch.Name, d.Name), Email: normal.Given(patch.Email, d.Email), Phone: normal.Given(patch.Phone, d.Phone),
		Profile: normal.Given(patch.Profile, d.Profile), Answers: Answers{},
	}
	maps.Copy(to.Answers, d.Answers)
	maps.Copy(to.Answers, patch.Answers)
	return to
}

// AgreeToSensitive records the applicant's consent, if they have newly answered a sensitive question. It refuses such
// an answer without one. before is their earlier answers.
func (a *Applicant) AgreeToSensitive(before Answers, agrees bool, p *posting.Posting, now time.Time) error {
	answered := slices.ContainsFunc(p.Sensitive(), func(q posting.Question) bool {
		return len(a.Answers[q.ID]) > 0 && !slices.Equal(a.Answers[q.ID], before[q.ID])
	})
	switch consent := *cmp.Or(a.Consent, &Consent{}); {
	case !answered || !consent.SensitiveAt.IsZero():
	case !agrees:
		return usererr.At("sensitive_consent", "consent_required", "Agree to the use of your sensitive answers, or leave them empty.")
	default:
		consent.SensitiveAt, consent.At = now, cmp.Or(consent.At, now)
		a.Consent = &consent
	}
	return nil
}
