// Package offer makes, approves, sends and revokes offers (G17). Where an offer stands is part of its applicant. Each
// version of its terms is a record that never changes, and an approval, a mail and an answer each name a version.
package offer

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Limits on one applicant's offers.
const (
	maxOffers      = 10
	maxVersions    = 20 // of one offer
	MaxAttachments = 5  // of one version
	maxEnclosures  = 25 // of all their versions
	maxText        = 4000
	maxSalary      = 1e12
)

// JobTerms is what is offered.
type JobTerms struct {
	Salary   float64 `json:"salary,omitempty" doc:"Say in text what period it is for."`
	Currency string  `json:"currency,omitempty" doc:"Three letters, such as KRW. Required with a salary."`
	StartsOn string  `json:"starts_on,omitempty" example:"2027-03-02"`
	Text     string  `json:"text,omitempty" doc:"Any other terms, in up to 4,000 characters."`
}

// Pay is the salary as people write it, or "".
func (t JobTerms) Pay() string {
	if t.Salary == 0 {
		return ""
	}
	return t.Currency + " " + t.Amount()
}

// Amount is the salary with commas, and with decimals only if it has any.
func (t JobTerms) Amount() string {
	return strings.TrimSuffix(message.NewPrinter(language.English).Sprintf("%.2f", t.Salary), ".00")
}

func (t JobTerms) normal() (_ JobTerms, err error) {
	var problems usererr.Fields
	if cents := t.Salary * 100; t.Salary < 0 || t.Salary > maxSalary || math.Round(cents)/100 != t.Salary {
		problems.Add("salary", "bad_amount", "Enter an amount above 0, with at most two decimals.")
	}
	t.Currency = strings.ToUpper(strings.TrimSpace(t.Currency))
	if _, err := currency.ParseISO(t.Currency); err != nil && (t.Currency != "" || t.Salary != 0) {
		problems.Add("currency", "bad_currency", "Enter a currency's three letters, such as KRW or USD.")
	}
	if t.StartsOn = strings.TrimSpace(t.StartsOn); t.StartsOn != "" {
		t.StartsOn, err = normal.Date(t.StartsOn)
		problems.Check("starts_on", err)
	}
	t.Text, err = normal.Paragraphs(t.Text, maxText)
	if problems.Check("text", err); len(problems) == 0 && t.Salary == 0 && t.Text == "" {
		problems.Add("salary", "required", "Give a salary, or other terms.")
	}
	return t, problems.Err()
}

// Version is all that an approver approves, and that the applicant is sent.
type Version struct {
	Terms      JobTerms               `json:"terms"`
	ReplyBy    time.Time              `json:"reply_by"`
	Approver   string                 `json:"approver,omitempty"`
	Wording    company.Template       `json:"wording"`
	Letter     company.Template       `json:"letter"` // the wording filled in, with a description in place of the link
	Position   string                 `json:"position,omitempty"`
	Enclosures []application.FileKind `json:"enclosures,omitempty"`

	Authors []access.Author `json:"authors"` // of each version up to this one
	At      time.Time       `json:"at"`
}

// Author is who wrote this version.
func (v *Version) Author() access.Author { return v.Authors[len(v.Authors)-1] }

func (v *Version) says(other *Version) bool {
	return v.Terms == other.Terms && v.ReplyBy.Equal(other.ReplyBy) && v.Approver == other.Approver && v.Letter == other.Letter &&
		v.Position == other.Position && slices.Equal(v.Enclosures, other.Enclosures)
}

var Type = &table.Type[Version]{Name: "offer"}

// Item is one version of an offer.
func Item(companyID, id string, version int) table.Item[Version] {
	return Type.At(application.Partition(companyID, ApplicantOf(id)), fmt.Sprintf("offer#%s#%03d", id, version))
}

// ApplicantOf returns the id of the applicant whom an offer is for.
func ApplicantOf(id string) string {
	applicantID, _, _ := strings.Cut(id, "-")
	return applicantID
}

var (
	ErrNotFound = usererr.NotFound("offer_not_found", "There is no such offer.")
	// ErrStale refuses what was meant for another version than the present one.
	ErrStale = usererr.Conflict("stale", "The offer has changed since you opened it. Read it as it is now, and try again.")
)

// ReadVersion returns a version that an applicant's record names.
func ReadVersion(ctx context.Context, r table.Reader, companyID, id string, version int) (*Version, error) {
	v, err := Item(companyID, id, version).Get(ctx, r)
	if v == nil {
		return nil, cmp.Or(err, ErrNotFound)
	}
	return v, nil
}

var errState = usererr.Conflict("offer_state", "That cannot be done with the offer as it now stands.")
