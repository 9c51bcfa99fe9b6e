package messages

import (
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
)

// Shares is how many applicants to report to each reviewer, by member id.
type Shares struct {
	Stage  string
	Counts map[string]int
}

// ToReviewer is one reviewer's part of [Shares].
type ToReviewer struct {
	access.ForMember
	Stage string `json:"stage"`
	Count int    `json:"count"`
}

var (
	Assigned = outbox.Kind[ToReviewer]{Spec: outbox.Spec{
		Name: "assignment_mail", Queue: hiring.MailQueue, Label: phrase.New("Mail to a reviewer"),
	}}
	Reminder = outbox.Kind[ToReviewer]{Spec: outbox.Spec{
		Name: "reminder_mail", Queue: hiring.MailQueue, Label: phrase.New("Reminder to a reviewer"),
	}}
)

// PlanReviewers enqueues one mail of a kind for each reviewer.
func PlanReviewers(kind outbox.Kind[ToReviewer]) outbox.Plan[Shares] {
	return func(event outbox.Event, shares Shares) (rows []*outbox.Row) {
		for member, count := range shares.Counts {
			rows = append(rows, kind.New(event, ToReviewer{access.ForMember{MemberID: member}, shares.Stage, count}))
		}
		return rows
	}
}
