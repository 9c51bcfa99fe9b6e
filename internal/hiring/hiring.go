// Package hiring holds what the features share. Each feature is a package below it, with its own types, keys, commands
// and effects.
//
// A command takes an actor, and first asks package access whether the actor is allowed. In the outbox's terms, a
// company is the tenant, a posting the scope, and an applicant the subject.
package hiring

import (
	"context"
	"io"
	"strings"
	"time"

	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/cache"
	"jiwon/internal/platform/guard"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/period"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Env is what every feature works with. A front end never holds one: a command gets it from
// package access, once the actor is allowed.
type Env struct {
	DB       *table.DB
	Bucket   *blob.Bucket
	Cache    *cache.Cache // for search and the careers page; nil in a function that shows neither
	Follows  outbox.Follows
	Kinds    outbox.Kinds
	Guard    guard.Guard
	AlimTalk AlimTalkTemplates
	// Migrated is set in a function that also answers during a migration, and reports whether that has ended.
	Migrated func(context.Context) (bool, error)

	// Readers of formats are given only to the functions that need them, so that the others do not link them.
	FileType  func(file io.ReaderAt, size int64, name string) (string, error)
	BusyTimes func(ctx context.Context, calendar io.Reader, within period.Period, usual *time.Location) ([]period.Event, error)
}

// AlimTalkTemplates says what the stack can send by AlimTalk. Each needs a template that Kakao has approved.
type AlimTalkTemplates struct{ Receipts, Notices, Interviews bool }

// CompanyOf returns the company that a posting's id names.
func CompanyOf(postingID string) string {
	companyID, _, _ := strings.Cut(postingID, "_")
	return companyID
}

// The work queues. Each channel has its own, so that one provider's outage delays no
// other, and bulk work never holds up a receipt or a sign-in link.
const (
	MailQueue         outbox.Queue = "mail"
	BulkMailQueue     outbox.Queue = "bulk_mail"
	AlimTalkQueue     outbox.Queue = "alimtalk"
	BulkAlimTalkQueue outbox.Queue = "bulk_alimtalk"
	WebhooksQueue     outbox.Queue = "webhooks"
	FilesQueue        outbox.Queue = "files"
	RecordsQueue      outbox.Queue = "records"
	ImportsQueue      outbox.Queue = "imports"
)

// Deleted skips an effect whose applicant or posting is gone.
func Deleted() error { return outcome.Skip("deleted", "The applicant or the posting was deleted.") }

// ErrRemovedSince answers the repeat of a request whose result someone has removed.
var ErrRemovedSince = usererr.Conflict("removed_since", "This was created by an earlier request, and has been removed since.")
