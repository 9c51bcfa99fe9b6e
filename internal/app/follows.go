package app

import (
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/announce"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/brand"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/blocks"
	"jiwon/internal/hiring/duplicates"
	"jiwon/internal/hiring/erasure"
	"jiwon/internal/hiring/failures"
	"jiwon/internal/hiring/feed"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/message"
	"jiwon/internal/hiring/move"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/slot"
	"jiwon/internal/hiring/tagging"
	"jiwon/internal/hiring/told"
	"jiwon/internal/hiring/transfer"
	"jiwon/internal/hiring/webhook"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
)

// Follows is what follows each event. Every effect that it names is saved in the event's own
// transaction; each plan says whether the event owes it this time.
var Follows = outbox.Follows{
	applicant.WasApplied.Owes(arrival...),
	applicant.WasRegistered.Owes(arrival...),
	applicant.WasImported.Owes(arrival...),
	applicant.BatchEnded.Owes(message.PlanBatchFollowers, feed.PlanBatch),
	applicant.WasEdited.Owes(webhook.Plan, duplicates.Plan, files.PlanProcessing, message.PlanAddresses, interview.PlanReaddressed),
	applicant.WasAssigned.Owes(),
	applicant.WasTold.Owes(scheduling...), // which can cancel an interview
	applicant.WasScheduled.Owes(scheduling...),
	applicant.WasKept.Owes(privacy.PlanHoldEnd, privacy.PlanWithdrawals),
	applicant.WasWithdrawn.Owes(append(scheduling, webhook.Plan, privacy.PlanHoldEnd, privacy.PlanWithdrawals)...),
	applicant.WasRetired.Owes(webhook.Plan, files.PlanProcessing, privacy.PlanStrips),
	applicant.WasMoved.Owes(message.PlanNotices, webhook.Plan, webhook.PlanChanges, duplicates.Plan, catalog.PlanCount, files.PlanProcessing, message.PlanAddresses,
		interview.PlanReaddressed, interview.PlanNews, feed.PlanBookings),
	applicant.WasDeleted.Owes(webhook.Plan, duplicates.Plan, catalog.PlanCount, privacy.PlanPurges, blocks.PlanScrub, interview.PlanErased, privacy.PlanWithdrawals),

	posting.Created.Owes(posting.PlanStages, privacy.PlanRetention, privacy.PlanWatch),
	posting.Edited.Owes(privacy.PlanRetention, privacy.PlanWatch, catalog.PlanPrune),
	posting.Deleted.Owes(privacy.Erase.Always),
	erasure.Hidden.Owes(erasure.PlanCertify),

	files.Requested.Owes(files.PlanExpiry),
	move.Moves.Requested.Owes(move.Moves.Part.Always),
	tagging.Taggings.Requested.Owes(tagging.Taggings.Part.Always),
	privacy.Deletions.Requested.Owes(privacy.Deletions.Part.Always),
	review.Assignments.Requested.Owes(review.Assignments.Part.Always),
	announce.Messages.Requested.Owes(announce.Messages.Part.Always),
	announce.Tested.Owes(announce.TestMail.Always),
	told.WasSent.Owes(webhook.PlanMessage),
	slot.Changed.Owes(interview.PlanInterviewers),
	interview.InterviewerLeft.Owes(interview.PlanCancellation),
	interview.Rescheduled.Owes(interview.Holders.Always),
	review.WasSubmitted.Owes(webhook.PlanReview),
	review.Assigned.Owes(message.PlanReviewers(message.Assigned)),
	review.Reminded.Owes(message.PlanReviewers(message.Reminder)),
	transfer.ImportRequested.Owes(transfer.ReadFile.Always),
	transfer.ExportRequested.Owes(transfer.WriteExport.Always),
	transfer.SelectionRequested.Owes(transfer.WriteSelection.Always),
	transfer.HandedOut.Owes(transfer.PlanHandoutExpiry),
	failures.ReplayRequested.Owes(failures.ReplayRest.Always),
	message.LinksAsked.Owes(message.PlanLostLink),
	brand.Edited.Owes(brand.PlanPictures),
	access.LinkRequested.Owes(message.SignIn.Always),
	access.MemberAdded.Owes(message.Welcome.Always),
}

var arrival = []outbox.Plan[applicant.Cause]{
	message.PlanReceipts, message.PlanFollowers, feed.PlanArrival, webhook.Plan, duplicates.Plan, catalog.PlanCount, files.PlanProcessing,
}

var scheduling = []outbox.Plan[applicant.Cause]{interview.PlanNews, feed.PlanBookings, webhook.PlanChanges}

// Kinds is every kind of effect: those above, and those that only another effect owes.
var Kinds = outbox.Kinds{
	message.Receipt.Spec, message.AlimTalk.Spec, message.Notice.Spec, message.Followers.Spec, message.FollowerMail.Spec, message.SignIn.Spec,
	message.Welcome.Spec, message.Assigned.Spec, message.Reminder.Spec,
	message.OldAddress.Spec, message.NewAddress.Spec, message.LostLink.Spec, message.FileRejected.Spec, message.ForgetAddress.Spec,
	message.NoticeTalk.Spec, announce.Messages.Part.Spec, announce.Mail.Spec, announce.Talk.Spec, announce.TestMail.Spec,
	interview.Mail.Spec, interview.Talk.Spec, interview.Interviewers.Spec, interview.InterviewerMail.Spec, interview.Holders.Spec,
	interview.CancellationMail.Spec, interview.ForgetCancellation.Spec, privacy.TellWithdrawal.Spec, privacy.WithdrawalMail.Spec,
	feed.Gather.Spec, feed.Flush.Spec, feed.Digest.Spec, feed.Post.Spec,
	webhook.Tell.Spec, webhook.Call.Spec,
	duplicates.Check.Spec, catalog.Count.Spec, catalog.Prune.Spec, posting.Stages.Spec,
	move.Moves.Part.Spec, tagging.Taggings.Part.Spec, privacy.Deletions.Part.Spec, review.Assignments.Part.Spec,
	files.Process.Spec, files.ReadText.Spec, files.Cleanup.Spec, files.Expiry.Spec, brand.Publish.Spec, brand.Tidy.Spec,
	privacy.Purge.Spec, blocks.Scrub.Spec, privacy.Retention.Spec, privacy.Erase.Spec,
	privacy.Watch.Spec, privacy.Strip.Spec, privacy.HoldEnd.Spec, privacy.ErasureMail.Spec, privacy.UndecidedMail.Spec, erasure.Certify.Spec,
	transfer.ReadFile.Spec, transfer.RegisterPart.Spec, transfer.EndImport.Spec, transfer.WriteExport.Spec, transfer.WriteSelection.Spec, transfer.Expiry.Spec,
	failures.ReplayRest.Spec,
}

// Hiring returns what the features work with.
func Hiring(db *table.DB, bucket *blob.Bucket) *hiring.Env {
	return &hiring.Env{DB: db, Bucket: bucket, Follows: Follows, Kinds: Kinds}
}
