// Package messages defines the messages that a company sends to applicants, followers and members, and says
// whether each arrived.
package messages

import (
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
)

// ToFollowers is how many applicants a batch added. It is 0 for a single applicant, who is the effect's subject.
type ToFollowers struct {
	Count int `json:"count,omitempty"`
}

// ToFollower also names one follower, by a hash.
type ToFollower struct {
	ToFollowers
	Follower string `json:"follower"`
}

// InStage is the stage in which a message's applicant was seen.
type InStage struct {
	Stage string `json:"stage"`
}

var (
	Receipt = outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "receipt", Queue: hiring.MailQueue, Awaited: true, Label: phrase.New("Receipt mail"),
	}}
	AlimTalk = outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "alimtalk", Queue: hiring.AlimTalkQueue, Awaited: true, Label: phrase.New("Receipt by AlimTalk"),
	}}
	Notice = outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "notice", Queue: hiring.BulkMailQueue, Awaited: true, Label: phrase.New("Result notice"),
	}}
	NoticeAlimTalk = outbox.Kind[InStage]{Spec: outbox.Spec{
		Name: "notice_alimtalk", Queue: hiring.BulkAlimTalkQueue, Awaited: true, Label: phrase.New("Result notice by AlimTalk"),
	}}
	Followers = outbox.Kind[ToFollowers]{Spec: outbox.Spec{
		Name: "followers", Queue: hiring.BulkMailQueue, Label: phrase.New("Tell the followers"),
	}}
	FollowerMail = outbox.Kind[ToFollower]{Spec: outbox.Spec{
		Name: "follower_mail", Queue: hiring.BulkMailQueue, Label: phrase.New("Mail to a follower"),
	}}
	SignIn = outbox.Kind[access.LinkRequest]{Spec: outbox.Spec{
		Name: "sign_in", Queue: hiring.MailQueue, Label: phrase.New("Sign-in mail"),
	}}
	Welcome = outbox.Kind[access.ForMember]{Spec: outbox.Spec{
		Name: "welcome", Queue: hiring.MailQueue, Label: phrase.New("Invitation to a member"),
	}}
)

// PlanReceipts enqueues a mail for each new applicant who is to be notified, and AlimTalk if they can get it.
// A batch uses the bulk queues.
func PlanReceipts(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	enqueue := func(kind outbox.Kind[outbox.None], bulk outbox.Queue, id string) {
		row := kind.New(event, outbox.None{}, id)
		rows = append(rows, row)
		if cause.Bulk {
			row.Queue = bulk
		}
	}
	for _, c := range cause.Changes {
		if cause.Notify && c.After.Email != "" {
			enqueue(Receipt, hiring.BulkMailQueue, c.After.ID)
		}
		if cause.Notify && cause.AlimTalk.Receipts && normal.KoreanMobile(c.After.Phone) {
			enqueue(AlimTalk, hiring.BulkAlimTalkQueue, c.After.ID)
		}
	}
	return rows
}

// NoticeID is the id of the notice that an event enqueues for an applicant.
func NoticeID(applicantID, eventID string) string { return applicantID + "-" + eventID }

// AlimTalkID is the id of that notice's AlimTalk.
func AlimTalkID(applicantID, eventID string) string { return NoticeID(applicantID, eventID) + "t" }

// PlanNotices enqueues the notice of their new stage for each moved applicant, if they are to be notified.
func PlanNotices(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		if cause.Notify {
			row := Notice.New(event, outbox.None{}, c.After.ID)
			row.ID, rows = NoticeID(c.After.ID, event.ID), append(rows, row)
		}
		if cause.Notify && cause.AlimTalk.Notices && normal.KoreanMobile(c.After.Phone) {
			row := NoticeAlimTalk.New(event, InStage{c.After.Stage}, c.After.ID)
			row.ID, rows = AlimTalkID(c.After.ID, event.ID), append(rows, row)
		}
	}
	return rows
}

// PlanFollowers tells a posting's followers of a new applicant who is not in a batch, unless they get a digest.
func PlanFollowers(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	if cause.Bulk || len(cause.Posting.Followers) == 0 || cause.Posting.Digest != "" {
		return nil
	}
	if len(cause.Posting.Followers) > fewFollowers {
		return []*outbox.Row{Followers.New(event, ToFollowers{}, cause.IDs(nil)...)}
	}
	for _, follower := range cause.Posting.Followers {
		rows = append(rows, FollowerMail.New(event, ToFollower{Follower: ident.Hash(cause.Posting.ID, follower)}, cause.IDs(nil)...))
	}
	return rows
}

// fewFollowers get their mails enqueued by the application's own transaction, which spares the effect that would do so.
const fewFollowers = 3

// PlanBatchFollowers tells the followers of a whole batch, once.
func PlanBatchFollowers(event outbox.Event, batch application.Batch) []*outbox.Row {
	if batch.Count == 0 || len(batch.Posting.Followers) == 0 || batch.Posting.Digest != "" {
		return nil
	}
	return Followers.Always(event, ToFollowers{batch.Count})
}
