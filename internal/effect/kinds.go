package effect

import (
	"jiwon/internal/platform/phrase"
)

// Kind names what an effect does.
type Kind string

// The kinds of effect.
const (
	Receipt      Kind = "receipt"
	AlimTalk     Kind = "alimtalk"
	Followers    Kind = "followers"
	FollowerMail Kind = "follower_mail"
	Notice       Kind = "notice"
	SignIn       Kind = "sign_in"
	Webhooks     Kind = "webhooks"
	Webhook      Kind = "webhook"
	Duplicates   Kind = "duplicates"
	Count        Kind = "count"
	Purge        Kind = "purge"
	Stages       Kind = "stages"
	Retention    Kind = "retention"
	Erase        Kind = "erase"
	Move         Kind = "move"
	Replay       Kind = "replay"
	File         Kind = "file"
	FileCleanup  Kind = "file_cleanup"
	UploadExpiry Kind = "upload_expiry"
	Import       Kind = "import"
	ImportPart   Kind = "import_part"
	ImportEnd    Kind = "import_cleanup"
	Export       Kind = "export"
	ExportExpiry Kind = "export_expiry"
	Unreadable   Kind = "unreadable"
)

// Kinds is every effect, and what it follows. One without a plan is owed by another
// effect, or by a request that changes no applicant.
func Kinds() []Spec {
	return []Spec{
		{Kind: Receipt, Queue: MailQueue, Plan: each(receiptByMail), Message: true, Label: phrase.New("Receipt mail")},
		{Kind: AlimTalk, Queue: AlimTalkQueue, Plan: each(receiptByAlimTalk), Message: true, Label: phrase.New("Receipt by AlimTalk")},
		{Kind: Notice, Queue: BulkMailQueue, Plan: notices, Message: true, Label: phrase.New("Result notice")},
		{Kind: Followers, Queue: BulkMailQueue, Plan: each(followed), Label: phrase.New("Tell the followers")},
		{Kind: Webhooks, Queue: RecordsQueue, Plan: together(watched), Label: phrase.New("Tell the webhooks")},
		{Kind: Duplicates, Queue: RecordsQueue, Plan: rematch, Essential: true, Label: phrase.New("Check for duplicates")},
		{Kind: Count, Queue: RecordsQueue, Plan: recount, Essential: true, Label: phrase.New("Update the counts")},
		{Kind: File, Queue: FilesQueue, Plan: files, Cleanup: FileCleanup, Label: phrase.New("Process a file")},
		{Kind: Purge, Queue: RecordsQueue, Plan: each(deleted), Essential: true, Label: phrase.New("Erase a deleted applicant's data")},

		{Kind: FollowerMail, Queue: BulkMailQueue, Label: phrase.New("Mail to a follower")},
		{Kind: Webhook, Queue: WebhooksQueue, Label: phrase.New("Webhook call")},
		{Kind: SignIn, Queue: MailQueue, Label: phrase.New("Sign-in mail")},
		{Kind: Stages, Queue: RecordsQueue, Label: phrase.New("Create a posting's stages")},
		{Kind: Retention, Queue: RecordsQueue, Essential: true, Label: phrase.New("End a posting's retention")},
		{Kind: Erase, Queue: RecordsQueue, Essential: true, Label: phrase.New("Erase a posting")},
		{Kind: Move, Queue: BulkMailQueue, Message: true, Essential: true, Label: phrase.New("Move applicants")},
		{Kind: Replay, Queue: RecordsQueue, Label: phrase.New("Replay dead letters")},
		{Kind: FileCleanup, Queue: FilesQueue, Essential: true, Label: phrase.New("Remove a file's working copies")},
		{Kind: UploadExpiry, Queue: FilesQueue, Essential: true, Label: phrase.New("Remove an unclaimed upload")},
		{Kind: Import, Queue: ImportsQueue, Cleanup: ImportEnd, Label: phrase.New("Read an import's file")},
		{Kind: ImportPart, Queue: ImportsQueue, Cleanup: ImportEnd, Label: phrase.New("Register imported rows")},
		{Kind: ImportEnd, Queue: ImportsQueue, Essential: true, Label: phrase.New("Remove an import's files")},
		{Kind: Export, Queue: ImportsQueue, Cleanup: ExportExpiry, Label: phrase.New("Write an export")},
		{Kind: ExportExpiry, Queue: ImportsQueue, Essential: true, Label: phrase.New("Remove an export's file")},
	}
}

// Spec describes a kind of effect. What it does is in the package named after it.
type Spec struct {
	Kind      Kind
	Queue     Queue
	Plan      Plan // which changes to applicants owe it
	Label     phrase.Phrase
	Message   bool // it leads to a message that an applicant is waiting for
	Essential bool // a guarantee rests on it, so it cannot be discarded
	Cleanup   Kind // owed in its place when it is discarded
}

// Spec describes the kind. One that this release does not know has no queue.
func (k Kind) Spec() Spec {
	for _, spec := range Kinds() {
		if spec.Kind == k {
			return spec
		}
	}
	return Spec{Kind: k, Label: phrase.New("Unreadable message")}
}

// Queue names a work queue.
type Queue string

// The work queues. Each channel has its own, so that one provider's outage delays no
// other, and bulk work never holds up a receipt or a sign-in link.
const (
	MailQueue         Queue = "mail"
	BulkMailQueue     Queue = "bulk_mail"
	AlimTalkQueue     Queue = "alimtalk"
	BulkAlimTalkQueue Queue = "bulk_alimtalk"
	WebhooksQueue     Queue = "webhooks"
	FilesQueue        Queue = "files"
	RecordsQueue      Queue = "records"
	ImportsQueue      Queue = "imports"
)

var bulkQueues = map[Queue]Queue{MailQueue: BulkMailQueue, AlimTalkQueue: BulkAlimTalkQueue}
