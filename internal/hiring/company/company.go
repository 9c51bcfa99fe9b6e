// Package company is an employer: its settings, its consent text, and the wordings of its mail.
package company

import (
	"sync"
	"time"
	_ "time/tzdata" // Lambda's image has no zone database

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// A new company's time zone and phone region.
const (
	DefaultTimeZone = "Asia/Seoul"
	DefaultRegion   = "KR"
)

// Company is one employer. Every application reads it, so it stays small: consent
// texts and templates are stored apart.
type Company struct {
	ID             string        `json:"id"`
	Name           string        `json:"name"`
	Language       string        `json:"language"`
	TimeZone       string        `json:"time_zone"`
	Region         string        `json:"region"`
	SenderName     string        `json:"sender_name,omitempty"`
	ReplyTo        string        `json:"reply_to,omitempty"`
	RetentionDays  int           `json:"retention_days,omitempty"`   // what a new posting starts with
	PoolDays       int           `json:"talent_pool_days,omitempty"` // 0 offers no talent pool
	OwnReasons     []Reason      `json:"reasons,omitempty"`          // see [Company.Reasons]
	RemovedReasons []Reason      `json:"removed_reasons,omitempty"`
	OfferApproval  bool          `json:"offer_approval,omitempty"` // every offer needs an approver
	WorkingHours   *WorkingHours `json:"working_hours,omitempty"`  // see [Company.Hours]
	ConsentVersion int           `json:"consent_version"`
	Webhooks       int           `json:"webhooks,omitempty"`       // how many endpoints it has
	WebhookEvents  string        `json:"webhook_events,omitempty"` // the events that any endpoint wants, separated by spaces
	Edits          int           `json:"edits,omitempty"`          // of the settings, the consent text and the templates
	CreatedAt      time.Time     `json:"created_at"`
}

// Version rises with every change to the settings.
func (c *Company) Version() int { return c.Edits + 1 }

// ErrStale refuses an edit made from a version that someone else has since changed.
var ErrStale = usererr.Conflict("stale", "Someone else has changed the settings. Look at them as they are now, and try again.")

// Edit is a change to a company's settings. A nil field is left as it is.
type Edit struct {
	Version       int           `json:"version,omitempty" doc:"The one that you read, to get 409 if someone else has made a change since."`
	Name          *string       `json:"name,omitempty"`
	Language      *string       `json:"language,omitempty" enum:"ko,en" doc:"Of mail to staff, and of new postings."`
	TimeZone      *string       `json:"time_zone,omitempty" example:"Asia/Seoul"`
	Region        *string       `json:"phone_region,omitempty" example:"KR" doc:"Where a phone without a country code is dialled."`
	SenderName    *string       `json:"sender_name,omitempty"`
	ReplyTo       *string       `json:"reply_to,omitempty"`
	RetentionDays *int          `json:"retention_days,omitempty" doc:"What a new posting starts with. 0 is off."`
	PoolDays      *int          `json:"talent_pool_days,omitempty" doc:"How long the talent pool keeps those who join it from now on. 0 offers none."`
	Reasons       *[]Reason     `json:"reasons,omitempty" doc:"All of them, up to 40."`
	OfferApproval *bool         `json:"offer_approval,omitempty" doc:"Every offer needs an approver."`
	WorkingHours  *WorkingHours `json:"working_hours,omitempty" doc:"When interviews are suggested."`
	ConsentText   *string       `json:"consent_text,omitempty" doc:"A changed text gets a new version. {{period}} stands for the posting's retention, and {{보유기간}} for the same in Korean."`
	Templates     Templates     `json:"templates,omitempty" doc:"By name. One with no subject and no body is removed."`
}

// New makes a Korean company and applies the edit to it.
func New(edit Edit, now time.Time) (*Company, error) {
	blank := Company{
		ID: ident.Short(), Language: phrase.Korean, TimeZone: DefaultTimeZone, Region: DefaultRegion, ConsentVersion: 1, CreatedAt: now,
	}
	return blank.With(edit)
}

// With returns the company as edited, or a user error that lists every bad field. It ignores the consent text and the
// templates.
func (c *Company) With(edit Edit) (*Company, error) {
	next := *c
	var problems usererr.Fields
	var err error

	next.Name, err = normal.RequiredLine(normal.Given(edit.Name, c.Name), 100)
	problems.Check("name", err)
	if next.Language = normal.Given(edit.Language, c.Language); next.Language != phrase.Korean && next.Language != phrase.English {
		problems.Add("language", "unknown_value", "Choose one of: %s.", "ko, en")
	}
	next.TimeZone = normal.Given(edit.TimeZone, c.TimeZone)
	if _, err := time.LoadLocation(next.TimeZone); err != nil || next.TimeZone == "" || next.TimeZone == "Local" {
		problems.Add("time_zone", "unknown_time_zone", "Enter a time zone such as Asia/Seoul.")
	}
	next.Region, err = normal.Region(normal.Given(edit.Region, c.Region))
	problems.Check("phone_region", err)
	next.SenderName, err = normal.Line(normal.Given(edit.SenderName, c.SenderName), 100)
	problems.Check("sender_name", err)
	next.ReplyTo, err = normal.Email(normal.Given(edit.ReplyTo, c.ReplyTo))
	problems.Check("reply_to", err)
	if next.RetentionDays = normal.Given(edit.RetentionDays, c.RetentionDays); next.RetentionDays < 0 || next.RetentionDays > 3650 {
		problems.Add("retention_days", "out_of_range", "Enter a number from %s to %s.", 0, 3650)
	}
	if next.PoolDays = normal.Given(edit.PoolDays, c.PoolDays); next.PoolDays < 0 || next.PoolDays > 3650 {
		problems.Add("talent_pool_days", "out_of_range", "Enter a number from %s to %s.", 0, 3650)
	}
	if next.OfferApproval = normal.Given(edit.OfferApproval, c.OfferApproval); edit.Reasons != nil {
		next.editReasons(*edit.Reasons, &problems)
	}
	if edit.WorkingHours != nil {
		next.editHours(*edit.WorkingHours, &problems)
	}
	return &next, problems.Err()
}

// zones holds each that was loaded, by name. Loading reads a file, and a report asks once for each applicant.
var zones sync.Map

// Zone is the company's time zone, or UTC if the zone database has dropped it since it was saved.
func (c *Company) Zone() *time.Location {
	if zone, loaded := zones.Load(c.TimeZone); loaded {
		return zone.(*time.Location)
	}
	zone, err := time.LoadLocation(c.TimeZone)
	if err != nil {
		return time.UTC
	}
	zones.Store(c.TimeZone, zone)
	return zone
}
