package app

import (
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/brand"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/messages/notified"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/pipeline/move"
	"jiwon/internal/hiring/pipeline/tagging"
	"jiwon/internal/hiring/pipeline/transfer"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/reports/failures"
	"jiwon/internal/hiring/reports/overview"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
)

// Follows lists the effects that follow each event. They are saved in the event's own transaction. Each plan decides
// whether its effect is needed this time.
var Follows = outbox.Follows{
	application.WasApplied.Enqueues(arrival...),
	application.WasRegistered.Enqueues(arrival...),
	application.WasImported.Enqueues(arrival...),
	application.BatchEnded.Enqueues(messages.PlanBatchFollowers, digest.PlanBatch),
	application.WasEdited.Enqueues(webhook.Plan, duplicates.Plan, files.PlanProcessing, messages.PlanAddresses, interview.PlanReaddressed,
		transfer.PlanFollow),
	application.WasOffered.Enqueues(offer.PlanMails, files.PlanProcessing, interview.PlanNews),
	application.WasReplied.Enqueues(conversation.PlanNews, files.PlanProcessing),
	application.WasAssigned.Enqueues(),
	application.WasNotified.Enqueues(scheduling...), // which can cancel an interview
	application.WasScheduled.Enqueues(scheduling...),
	application.WasKept.Enqueues(privacy.PlanHoldEnd, privacy.PlanWithdrawals, transfer.PlanFollow),
	application.WasWithdrawn.Enqueues(append(scheduling, webhook.Plan, privacy.PlanHoldEnd, privacy.PlanWithdrawals, transfer.PlanFollow)...),
	application.WasKeptForPool.Enqueues(webhook.Plan, privacy.PlanStrips),
	application.WasMoved.Enqueues(messages.PlanNotices, webhook.Plan, webhook.PlanChanges, duplicates.Plan, search.PlanCount,
		files.PlanProcessing, messages.PlanAddresses, offer.PlanMails, transfer.PlanFollow,
		interview.PlanReaddressed, interview.PlanNews, digest.PlanBookings),
	application.WasDeleted.Enqueues(webhook.Plan, duplicates.Plan, search.PlanCount, privacy.PlanPurges, snapshot.PlanScrub,
		interview.PlanErased, privacy.PlanWithdrawals, transfer.PlanFollow),

	posting.Created.Enqueues(posting.PlanStages, privacy.PlanRetention, privacy.PlanWatch),
	posting.Edited.Enqueues(privacy.PlanRetention, privacy.PlanWatch, search.PlanPrune),
	posting.Deleted.Enqueues(privacy.Erase.Always),
	erasure.Hidden.Enqueues(erasure.PlanCertify),

	files.Shared.Enqueues(files.ProcessShared.Always),
	conversation.Answering.Enqueues(conversation.PlanAnswer),
	files.Requested.Enqueues(files.PlanExpiry),
	move.Moves.Requested.Enqueues(move.Moves.Part.Always),
	tagging.Taggings.Requested.Enqueues(tagging.Taggings.Part.Always),
	transfer.Transfers.Requested.Enqueues(transfer.Transfers.Part.Always),
	privacy.Deletions.Requested.Enqueues(privacy.Deletions.Part.Always),
	review.Assignments.Requested.Enqueues(review.Assignments.Part.Always),
	announce.Messages.Requested.Enqueues(announce.Messages.Part.Always),
	announce.Tested.Enqueues(announce.TestMail.Always),
	notified.WasSent.Enqueues(webhook.PlanMessage),
	slot.Changed.Enqueues(interview.PlanInterviewers),
	interview.InterviewerLeft.Enqueues(interview.PlanCancellation),
	interview.Rescheduled.Enqueues(interview.Holders.Always),
	review.WasSubmitted.Enqueues(webhook.PlanReview, digest.PlanReview),
	messages.Mentioned.Enqueues(messages.PlanMention),
	overview.Subscribed.Enqueues(overview.PlanWeekly),
	review.Assigned.Enqueues(messages.PlanReviewers(messages.Assigned)),
	review.Reminded.Enqueues(messages.PlanReviewers(messages.Reminder)),
	spreadsheet.ImportRequested.Enqueues(spreadsheet.ReadFile.Always),
	spreadsheet.ExportRequested.Enqueues(spreadsheet.WriteExport.Always),
	spreadsheet.SelectionRequested.Enqueues(spreadsheet.WriteSelection.Always),
	spreadsheet.HandedOut.Enqueues(spreadsheet.PlanHandoutExpiry),
	failures.ReplayRequested.Enqueues(failures.ReplayRest.Always),
	messages.LinksAsked.Enqueues(messages.PlanLostLink),
	brand.Edited.Enqueues(brand.PlanPictures),
	access.LinkRequested.Enqueues(messages.SignIn.Always),
	access.MemberAdded.Enqueues(messages.Welcome.Always),
}

var arrival = []outbox.Plan[application.Cause]{
	messages.PlanReceipts, messages.PlanFollowers, digest.PlanArrival, webhook.Plan, duplicates.Plan, search.PlanCount, files.PlanProcessing,
}

var scheduling = []outbox.Plan[application.Cause]{interview.PlanNews, digest.PlanBookings, webhook.PlanChanges}

// Kinds is every kind of effect: those above, and those that only another effect enqueues.
var Kinds = outbox.Kinds{
	messages.Receipt.Spec, messages.AlimTalk.Spec, messages.Notice.Spec, messages.Followers.Spec, messages.FollowerMail.Spec,
	messages.SignIn.Spec,
	messages.Welcome.Spec, messages.Assigned.Spec, messages.Reminder.Spec,
	messages.OldAddress.Spec, messages.NewAddress.Spec, messages.LostLink.Spec, messages.FileRejected.Spec, messages.ForgetAddress.Spec,
	messages.NoticeAlimTalk.Spec, announce.Messages.Part.Spec, announce.Mail.Spec, announce.AlimTalk.Spec, announce.TestMail.Spec,
	interview.Mail.Spec, interview.AlimTalk.Spec, interview.Interviewers.Spec, interview.InterviewerMail.Spec, interview.Holders.Spec,
	interview.CancellationMail.Spec, interview.ForgetCancellation.Spec, privacy.TellWithdrawal.Spec, privacy.WithdrawalMail.Spec,
	digest.Gather.Spec, digest.Flush.Spec, digest.Digest.Spec, digest.Post.Spec,
	webhook.Tell.Spec, webhook.Call.Spec,
	duplicates.Check.Spec, search.Count.Spec, search.Prune.Spec, posting.Stages.Spec,
	move.Moves.Part.Spec, tagging.Taggings.Part.Spec, privacy.Deletions.Part.Spec, review.Assignments.Part.Spec,
	files.Process.Spec, files.ReadText.Spec, files.Cleanup.Spec, files.Expiry.Spec, brand.Publish.Spec, brand.Tidy.Spec,
	privacy.Purge.Spec, snapshot.Scrub.Spec, privacy.Retention.Spec, privacy.Erase.Spec,
	privacy.Watch.Spec, privacy.Strip.Spec, privacy.HoldEnd.Spec, privacy.ErasureMail.Spec, privacy.UndecidedMail.Spec, erasure.Certify.Spec,
	spreadsheet.ReadFile.Spec, spreadsheet.RegisterPart.Spec, spreadsheet.EndImport.Spec,
	spreadsheet.WriteExport.Spec, spreadsheet.WriteSelection.Spec, spreadsheet.Expiry.Spec, spreadsheet.PartsExpiry.Spec,
	offer.Mail.Spec, offer.Reminder.Spec, offer.ApproverMail.Spec, offer.AuthorMail.Spec, messages.MentionMail.Spec,
	transfer.Transfers.Part.Spec, transfer.Follow.Spec, overview.Weekly.Spec, overview.Mail.Spec,
	conversation.File.Spec, conversation.Remove.Spec, conversation.Tell.Spec, conversation.NewsMail.Spec, conversation.AnswerMail.Spec,
	files.ProcessShared.Spec, files.CleanupShared.Spec,
	failures.ReplayRest.Spec,
}

func Hiring(db *table.DB, bucket *blob.Bucket) *hiring.Env {
	return &hiring.Env{DB: db, Bucket: bucket, Follows: Follows, Kinds: Kinds}
}
