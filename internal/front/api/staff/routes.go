// Package staff is the JSON routes of the staff function. Each calls one command, as the actor whose key came with the
// request. Do not rename a type: its name is also its OpenAPI schema's, from which clients generate code.
package staff

import (
	"context"
	"net/http"
	"reflect"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/applicants"
	"jiwon/internal/front/api/public"
	"jiwon/internal/front/gateway"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/search"
)

const created, accepted = http.StatusCreated, http.StatusAccepted

func Routes(a huma.API) {
	a.OpenAPI().Components.Schemas.RegisterTypeAlias(reflect.TypeFor[search.Filter](), reflect.TypeFor[filterSchema]())
	add(a, "POST /v1/postings", "create-posting", "Create a posting", created, createPosting)
	add(a, "GET /v1/postings", "list-postings", "List postings, newest first", 0, listPostings)
	add(a, "GET /v1/postings/{id}", "get-posting", "Get a posting", 0, getPosting)
	add(a, "PATCH /v1/postings/{id}", "edit-posting", "Change a posting", 0, editPosting)
	add(a, "POST /v1/postings/{id}/copy", "copy-posting", "Make a draft from a posting, without its dates and applicants",
		created, copyPosting)
	add(a, "GET /v1/postings/{id}/notices", "get-notices", "Get the receipt and notices that a posting words in its own way", 0, getNotices)
	add(a, "PATCH /v1/postings/{id}/notices", "edit-notices", "Change them", 0, editNotices)
	add(a, "DELETE /v1/postings/{id}", "erase-posting", "Erase a closed posting and its applicants", 0, erasePosting)

	add(a, "GET /v1/postings/{id}/funnel", "get-funnel", "Report on a posting, by stage, position, day and channel", 0, getFunnel)
	add(a, "GET /v1/postings/{id}/funnel/file", "export-funnel", "Get a link to that as XLSX", 0, exportFunnel)
	add(a, "GET /v1/report", "get-report", "Report on the company's hiring between two dates", 0, getReport)
	add(a, "GET /v1/report/file", "export-report", "Get a link to that as XLSX", 0, exportReport)
	add(a, "GET /v1/report/subscription", "get-subscription", "See whether you get it by mail each week", 0, getSubscription)
	add(a, "PUT /v1/report/subscription", "set-subscription", "Turn that mail on or off", 0, setSubscription)
	add(a, "GET /v1/erased-postings", "list-erased-postings", "List the erased postings that have a report, newest first", 0, listErased)
	add(a, "GET /v1/todo", "list-todo", "List what needs doing, the most urgent first", 0, listTodo)

	add(a, "DELETE /v1/postings/{id}/stages/{stage}", "remove-stage", "Remove an empty stage", 0, removeStage)
	add(a, "POST /v1/postings/{id}/reviewers", "invite-reviewer", "Name an address as a reviewer, and invite it if it is no member",
		created, inviteReviewer)
	add(a, "GET /v1/postings/{id}/progress", "list-progress", "List how far each reviewer has come", 0, listProgress)
	add(a, "GET /v1/postings/{id}/calibration", "get-calibration", "List how harsh or kind each reviewer of a stage is", 0, getCalibration)
	add(a, "POST /v1/postings/{id}/views", "add-view", "Save a list for the posting's recruiters", created, addView)
	add(a, "GET /v1/postings/{id}/views", "list-views", "List the saved views", 0, listViews)
	add(a, "DELETE /v1/postings/{id}/views/{view}", "remove-view", "Remove a saved view", 0, removeView)
	add(a, "POST /v1/postings/{id}/reminders", "remind", "Mail the reviewers who are behind", accepted, remind)

	add(a, "GET /v1/applicants", "find-applicants", "Search and list applicants", 0, findApplicants)
	add(a, "GET /v1/applicants/{id}", "get-applicant", "Get an applicant", 0, getApplicant)
	add(a, "PATCH /v1/applicants/{id}", "edit-applicant", "Correct or move an applicant", 0, editApplicant)
	add(a, "DELETE /v1/applicants/{id}", "delete-applicant", "Delete an applicant for good", 0, deleteApplicant)
	add(a, "PUT /v1/applicants/{id}/stands", "let-stand", "Choose this one of some duplicates with different results", 0, letStand)
	add(a, "PUT /v1/applicants/{id}/hold", "place-hold", "Keep an applicant from being erased until a time", 0, placeHold)
	add(a, "DELETE /v1/applicants/{id}/hold", "end-hold", "End that now", 0, endHold)
	add(a, "POST /v1/applicants/{id}/notes", "add-note", "Add a note", created, addNote)
	add(a, "PATCH /v1/applicants/{id}/notes/{note}", "edit-note", "Change your own note", 0, editNote)
	add(a, "DELETE /v1/applicants/{id}/notes/{note}", "delete-note", "Delete your own note", 0, deleteNote)
	add(a, "POST /v1/applicants/{id}/files", "add-file", "Attach a file, or replace the photo or the résumé", accepted, addFile)
	add(a, "PATCH /v1/applicants/{id}/files/{file}", "edit-file", "Say who reads an attachment", 0, editFile)
	add(a, "DELETE /v1/applicants/{id}/files/{file}", "remove-file", "Remove a file for good", 0, removeFile)
	add(a, "GET /v1/applicants/{id}/history", "get-history", "List who did what to an applicant, oldest first", 0, getHistory)
	add(a, "PUT /v1/applicants/{id}/reviews/{stage}", "put-review", "Give or change your review", 0, putReview)
	add(a, "PUT /v1/applicants/{id}/reviews/{stage}/{member}/reopened", "reopen-review", "Let a member change their locked review once",
		0, reopenReview)
	add(a, "GET /v1/applicants/{id}/reviews", "list-reviews", "List the reviews that you may see", 0, listReviews)
	add(a, "GET /v1/applicants/{id}/resume-text", "get-resume-text", "Get the text of an applicant's résumé", 0, getResumeText)
	add(a, "GET /v1/tags", "list-tags", "List the tags in use, the most used first", 0, listTags)

	add(a, "GET /v1/queue", "get-queue", "Count your reviews in each posting", 0, getQueue)
	add(a, "POST /v1/assignments", "start-assignment", "Spread many applicants over reviewers", accepted, startAssignment)
	add(a, "GET /v1/assignments/{id}", "get-assignment", "Get an assignment", 0, getAssignment)
	add(a, "POST /v1/taggings", "start-tagging", "Add tags to many applicants, or remove them", accepted, startTagging)
	add(a, "GET /v1/taggings/{id}", "get-tagging", "Get a tagging", 0, getTagging)
	add(a, "POST /v1/deletions", "start-deletion", "Delete many applicants for good", accepted, startDeletion)
	add(a, "GET /v1/deletions/{id}", "get-deletion", "Get a deletion", 0, getDeletion)
	add(a, "POST /v1/moves", "start-move", "Move many applicants to a stage", accepted, startMove)
	add(a, "GET /v1/moves/{id}", "get-move", "Get a move", 0, getMove)
	add(a, "POST /v1/imports", "start-import", "Import an uploaded spreadsheet", accepted, startImport)
	add(a, "GET /v1/imports/{id}", "get-import", "Get an import", 0, getImport)
	add(a, "POST /v1/exports", "start-export", "Export a posting's applicants", accepted, startExport)
	add(a, "GET /v1/exports/{id}", "get-export", "Get an export", 0, getExport)

	add(a, "POST /v1/messages", "start-message", "Write to many applicants, now or at a set time", accepted, startMessage)
	add(a, "GET /v1/messages/{id}", "get-message", "Get a message", 0, getMessage)
	add(a, "POST /v1/messages/{id}/cancel", "cancel-message", "Stop what has not left of a message or an invitation", 0, cancelMessage)
	add(a, "POST /v1/messages/{id}/test", "test-message", "Mail yourself the texts of a dry run", accepted, testMessage)
	add(a, "GET /v1/postings/{id}/messages", "list-messages", "List a posting's messages, newest first", 0, listMessages)
	add(a, "POST /v1/templates", "add-template", "Save a template", created, addTemplate)
	add(a, "GET /v1/templates", "list-templates", "List a posting's templates and the company's", 0, listTemplates)
	add(a, "PUT /v1/templates/{id}", "edit-template", "Change a template", 0, editTemplate)
	add(a, "DELETE /v1/templates/{id}", "remove-template", "Remove a template", 0, remove(announce.RemoveTemplate))

	add(a, "POST /v1/postings/{id}/slots", "add-slots", "Lay out slots for interviews", created, laySlots)
	add(a, "GET /v1/postings/{id}/slots", "list-slots", "List slots by time, with who is in them", 0, listSlots)
	add(a, "PATCH /v1/postings/{id}/slots/{slot}", "edit-slot", "Move or change a slot, and tell those in it", 0, editSlot)
	add(a, "DELETE /v1/postings/{id}/slots/{slot}", "cancel-slot", "Cancel a slot, and tell those in it", 0, cancelSlot)
	add(a, "POST /v1/invitations", "start-invitation", "Invite many applicants to pick a slot", accepted, startInvitation)
	add(a, "GET /v1/invitations/{id}", "get-invitation", "Get an invitation, which is a message", 0, getMessage)
	add(a, "PUT /v1/applicants/{id}/booking", "book-applicant", "Book or rebook for an applicant", 0, book)
	add(a, "DELETE /v1/applicants/{id}/booking/{stage}", "unbook-applicant", "Cancel an applicant's interview, and tell them", 0, unbook)
	add(a, "PUT /v1/applicants/{id}/booking/{stage}/told", "mark-interview-told",
		"Say that you have told an applicant of their interview yourself", 0, markInterviewNotified)
	add(a, "PUT /v1/applicants/{id}/told/{stage}", "mark-told", "Say that you have told an applicant of their stage yourself", 0, markNotified)
	add(a, "DELETE /v1/applicants/{id}/told/{stage}", "unmark-told", "Take that back", 0, unmarkNotified)
	add(a, "PUT /v1/applicants/{id}/told-position", "mark-position-told", "Say that you have told an applicant of their new position yourself",
		0, markPositionNotified)
	add(a, "PUT /v1/applicants/{id}/no-show/{stage}", "mark-no-show", "Record that an applicant did not come", 0, markNoShow(true))
	add(a, "DELETE /v1/applicants/{id}/no-show/{stage}", "unmark-no-show", "Take that back", 0, markNoShow(false))

	add(a, "PUT /v1/applicants/{id}/check-in/{stage}", "check-in", "Record that an applicant has arrived", 0, checkIn(true))
	add(a, "DELETE /v1/applicants/{id}/check-in/{stage}", "undo-check-in", "Take that back", 0, checkIn(false))
	add(a, "GET /v1/applicants/{id}/pack/{stage}", "get-pack", "Get what an interviewer may take into an interview", 0, getPack)

	add(a, "GET /v1/applicants/{id}/applications", "list-other-applications", "List the same person's other applications", 0, listOthers)
	add(a, "PUT /v1/applicants/{id}/applications/{other}/dismissal", "dismiss-match", "Say that one is someone else's", 0, dismiss(false))
	add(a, "DELETE /v1/applicants/{id}/applications/{other}/dismissal", "restore-match", "Take that back", 0, dismiss(true))
	add(a, "POST /v1/transfers", "start-transfer", "Transfer or copy applicants to another posting", accepted, startTransfer)
	add(a, "GET /v1/transfers/{id}", "get-transfer", "Get a transfer's progress", 0, getTransfer)

	add(a, "GET /v1/applicants/{id}/conversation", "get-conversation", "List an applicant's letters and replies, oldest first", 0,
		getConversation)
	add(a, "POST /v1/applicants/{id}/conversation", "send-answer", "Write to them, in the thread of their last reply", accepted, sendAnswer)
	add(a, "PUT /v1/applicants/{id}/answered", "mark-answered", "Say that their replies need no answer", 0, markAnswered)
	add(a, "DELETE /v1/applicants/{id}/asks/{ask}", "drop-ask", "Stop waiting for a file", 0, dropAsk)
	add(a, "GET /v1/unmatched-mail", "list-unmatched-mail", "List the mail that was not filed, newest first", 0, listUnmatched)
	add(a, "GET /v1/unmatched-mail/{id}/file", "get-unmatched-file", "Get a link to the whole of one", 0, getUnmatchedFile)
	add(a, "POST /v1/unmatched-mail/{id}/place", "place-mail", "Put it on an applicant's record", 0, placeMail)
	add(a, "DELETE /v1/unmatched-mail/{id}", "discard-mail", "Discard it", 0, discardMail)

	add(a, "POST /v1/applicants/{id}/interviews", "schedule-interview", "Book one applicant's interview, or propose times", created,
		scheduleInterview)
	add(a, "PUT /v1/members/{id}/calendar", "set-calendar", "Connect a member's calendar, and read its coming week", 0, setCalendar)
	add(a, "DELETE /v1/members/{id}/calendar", "remove-calendar", "Remove it", 0, removeCalendar)
	add(a, "GET /v1/members/{id}/busy", "get-busy", "List the busy times in it", 0, getBusy)
	add(a, "GET /v1/free-times", "list-free-times", "Suggest times for some interviewers", 0, getFreeTimes)

	add(a, "POST /v1/applicants/{id}/offers", "create-offer", "Write an offer", created, createOffer)
	add(a, "GET /v1/applicants/{id}/offers", "list-offers", "List an applicant's offers, oldest first", 0, listOffers)
	add(a, "GET /v1/approvals", "list-approvals", "List the offers that wait for your approval", 0, listApprovals)
	add(a, "GET /v1/offers/{id}", "get-offer", "Get an offer", 0, getOffer)
	add(a, "PATCH /v1/offers/{id}", "revise-offer", "Make a new version of an offer", 0, reviseOffer)
	add(a, "POST /v1/offers/{id}/approve", "approve-offer", "Approve one version", 0, offerStep(offer.Approve))
	add(a, "POST /v1/offers/{id}/send", "send-offer", "Send the approved version", 0, offerStep(offer.Send))
	add(a, "POST /v1/offers/{id}/revoke", "revoke-offer", "End an open offer, without mail", 0, offerStep(offer.Revoke))

	add(a, "GET /v1/outage", "get-outage", "Count the messages that wait for a provider", 0, getOutage)
	add(a, "GET /v1/dead-letters", "list-dead-letters", "List dead letters", 0, listDeadLetters)
	add(a, "POST /v1/dead-letters/replay", "replay-all", "Replay all dead letters, or those of a kind", accepted, replayAll)
	add(a, "POST /v1/dead-letters/{id}/replay", "replay", "Replay a dead letter", accepted, replayOne)
	add(a, "POST /v1/dead-letters/{id}/discard", "discard", "Discard a dead letter", 0, discard)

	add(a, "GET /v1/company", "get-company", "Get the company's settings", 0, getCompany)
	add(a, "PATCH /v1/company", "edit-company", "Change the company's settings", 0, editCompany)
	add(a, "GET /v1/company/brand", "get-brand", "Get the look of the careers page", 0, getBrand)
	add(a, "PATCH /v1/company/brand", "edit-brand", "Change the look of the careers page", 0, editBrand)
	add(a, "GET /v1/company/consents/{version}", "get-consent", "Get a version of the consent text", 0, getConsent)
	add(a, "GET /v1/company/sign-on", "get-sign-on", "Get the company's single sign-on", 0, getSignOn)
	add(a, "PUT /v1/company/sign-on", "set-sign-on", "Set up single sign-on", 0, setSignOn)
	add(a, "DELETE /v1/company/sign-on", "remove-sign-on", "End single sign-on", 0, removeSignOn)
	add(a, "GET /v1/access-log", "list-access", "List who did what to whose data", 0, listAccess)
	add(a, "GET /v1/access-log/file", "export-access", "Get a link to that as CSV", 0, exportAccess)
	add(a, "GET /v1/erasures", "list-erasures", "List what was erased, newest first", 0, listErasures)
	add(a, "GET /v1/erasures/{id}", "get-erasure", "Get the record of an erasure", 0, getErasure)
	add(a, "POST /v1/members", "add-member", "Invite a member, or change one's role", created, addMember)
	add(a, "GET /v1/members", "list-members", "List members", 0, listMembers)
	add(a, "GET /v1/colleagues", "list-colleagues", "List all members by name, to choose reviewers", 0, listColleagues)
	add(a, "PATCH /v1/members/{id}", "edit-member", "Change a member's name or role", 0, editMember)
	add(a, "DELETE /v1/members/{id}", "remove-member", "Remove a member, also from every posting", 0, removeMember)
	add(a, "DELETE /v1/members/{id}/sessions", "revoke-sessions", "Sign a member out everywhere", 0, remove(team.RevokeSessions))
	add(a, "POST /v1/keys", "create-key", "Create an API key", created, createKey)
	add(a, "GET /v1/keys", "list-keys", "List API keys", 0, listKeys)
	add(a, "DELETE /v1/keys/{id}", "revoke-key", "Revoke an API key", 0, remove(team.RevokeKey))
	add(a, "POST /v1/webhooks", "add-webhook", "Add a webhook", created, addWebhook)
	add(a, "GET /v1/webhooks", "list-webhooks", "List webhooks", 0, listWebhooks)
	add(a, "PUT /v1/webhooks/{id}/events", "subscribe-webhook", "Choose a webhook's optional events", 0, subscribe)
	add(a, "POST /v1/webhooks/{id}/enable", "enable-webhook", "Call a webhook again that has answered 410", 0, enableWebhook)
	add(a, "PUT /v1/postings/{id}/slack", "set-slack", "Give a posting a Slack channel", 0, setSlack)
	add(a, "DELETE /v1/postings/{id}/slack", "remove-slack", "Take it away", 0, remove(digest.RemoveSlack))
	add(a, "DELETE /v1/webhooks/{id}", "remove-webhook", "Remove a webhook", 0, remove(webhook.Remove))

	document := sync.OnceValue(Document)
	api.Add(a, api.Route{Pattern: "GET /v1/openapi.json", ID: "get-openapi", Summary: "Get this document", Public: true},
		func(ctx context.Context, _ *none) (*api.Reply[any], error) {
			served := *document()
			served.Servers = []*huma.Server{{URL: gateway.Base(ctx).String()}}
			return &api.Reply[any]{Body: &served}, nil
		})
}

// Document describes every JSON route of the stack, the public ones too.
func Document() *huma.OpenAPI { return api.Document(public.Routes, applicants.Routes, Routes) }

type none struct{}

type ByID struct {
	ID string `path:"id"`
}

func add[In, Out any](a huma.API, pattern, id, summary string, status int, handle func(context.Context, access.Actor, *In) (*Out, error)) {
	api.Add(a, api.Route{Pattern: pattern, ID: id, Summary: summary, Status: status}, func(ctx context.Context, in *In) (*Out, error) {
		return handle(ctx, api.Actor(ctx), in)
	})
}

func remove(do func(context.Context, access.Actor, string) error) func(context.Context, access.Actor, *ByID) (*none, error) {
	return func(ctx context.Context, actor access.Actor, in *ByID) (*none, error) {
		return &none{}, do(ctx, actor, in.ID)
	}
}

func reply[T any](body T) *api.Reply[T] { return &api.Reply[T]{Body: body} }
