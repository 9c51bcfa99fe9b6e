// Package console is the pages that recruiters work in. They call the same commands as the JSON
// routes, and add only their own way of asking and showing.
package console

// Access says who may use a route.
type Access int

const (
	Members Access = iota + 1
	Recruiters
	Admins
	Anyone
)

// Route is one page, or one form's target, below /console.
type Route struct {
	Pattern string
	Access  Access
	serve   func(visit) error
}

func Routes() []Route {
	return []Route{
		{"GET /sign-in", Anyone, signInForm},
		{"POST /sign-in", Anyone, requestLink},
		{"GET /sign-in/{token}", Anyone, showLink},
		{"POST /sign-in/{token}", Anyone, useLink},
		{"GET /sign-on/{company}", Anyone, beginSignOn},
		{"GET /sign-on/{company}/callback", Anyone, finishSignOn},
		{"POST /connect", Members, connectAccount},
		{"POST /sign-out", Members, signOut},
		{"POST /sign-out/everywhere", Members, signOutEverywhere},

		{"GET ", Members, home},
		{"GET /{$}", Members, home},
		{"GET /postings/new", Recruiters, newPosting},
		{"POST /postings/new", Recruiters, newPosting},
		{"GET /postings/{posting}", Members, viewPosting},
		{"GET /postings/{posting}/edit", Recruiters, onPosting(editPosting)},
		{"POST /postings/{posting}/edit", Recruiters, onPosting(editPosting)},
		{"GET /postings/{posting}/preview", Recruiters, previewPosting},
		{"POST /postings/{posting}/copy", Recruiters, onPosting(copyPosting)},
		{"GET /postings/{posting}/report", Recruiters, showReport},
		{"GET /postings/{posting}/report/file", Recruiters, downloadReport},
		{"POST /markdown", Recruiters, previewMarkdown},
		{"POST /postings/{posting}/status", Recruiters, asSeen(setStatus)},
		{"POST /postings/{posting}/stages/{stage}/remove", Recruiters, asSeen(removeStage)},
		{"POST /postings/{posting}/erase", Recruiters, asSeen(erasePosting)},
		{"POST /postings/{posting}/uploads", Recruiters, onPosting(upload)},
		{"GET /postings/{posting}/add", Recruiters, onPosting(addForm)},
		{"POST /postings/{posting}/add", Recruiters, onPosting(addApplicant)},

		{"GET /postings/{posting}/fields", Recruiters, onPosting(editStaffFields)},
		{"POST /postings/{posting}/fields", Recruiters, onPosting(editStaffFields)},
		{"GET /postings/{posting}/values", Recruiters, onPosting(showValues)},
		{"POST /postings/{posting}/values", Recruiters, onPosting(saveListValues)},
		{"POST /postings/{posting}/views", Recruiters, onPosting(changeViews)},
		{"GET /postings/{posting}/people", Recruiters, onPosting(pastePeople)},
		{"POST /postings/{posting}/people", Recruiters, onPosting(pastePeople)},
		{"GET /applicants", Members, listApplicants},
		{"POST /applicants/delete", Recruiters, bound(deleteApplicants)},
		{"GET /applicants/{applicant}", Members, onApplicant(showApplicant)},
		{"GET /applicants/{applicant}/edit", Recruiters, onApplicant(editApplicant)},
		{"POST /applicants/{applicant}/edit", Recruiters, onApplicant(saveApplicant)},
		{"POST /applicants/{applicant}/stage", Recruiters, bound(setStage)},
		{"POST /applicants/{applicant}/told", Recruiters, markNotified},
		{"POST /applicants/{applicant}/stands", Recruiters, letStand},
		{"POST /applicants/{applicant}/hold", Admins, bound(changeHold)},
		{"POST /applicants/{applicant}/notes", Members, bound(addNote)},
		{"POST /applicants/{applicant}/values", Recruiters, saveApplicantValues},
		{"POST /applicants/{applicant}/tags", Recruiters, bound(tagApplicant)},
		{"POST /applicants/{applicant}/notes/{note}", Members, bound(changeNote)},
		{"GET /applicants/{applicant}/files/{kind}", Members, openFile},
		{"GET /applicants/{applicant}/files", Recruiters, onApplicant(filesForm)},
		{"POST /applicants/{applicant}/files", Recruiters, onApplicant(addFiles)},
		{"POST /applicants/{applicant}/files/{kind}/share", Recruiters, shareFile},
		{"POST /applicants/{applicant}/files/{kind}/remove", Recruiters, removeFile},

		{"GET /reviews", Members, showQueue},
		{"GET /reviews/{posting}", Members, startReviews},
		{"POST /applicants/{applicant}/review", Members, bound(saveReview)},
		{"POST /applicants/{applicant}/reopen", Recruiters, reopenReview},
		{"GET /postings/{posting}/reviews", Recruiters, onPosting(showRound)},
		{"GET /postings/{posting}/scorecard", Recruiters, onPosting(editScorecard)},
		{"POST /postings/{posting}/scorecard", Recruiters, onPosting(editScorecard)},
		{"POST /postings/{posting}/reviewers", Recruiters, onPosting(inviteReviewer)},
		{"POST /postings/{posting}/reminders", Recruiters, onPosting(remind)},
		{"POST /postings/{posting}/assignments", Recruiters, onPosting(previewAssignment)},
		{"GET /assignments/{assignment}", Recruiters, showAssignment},
		{"POST /assignments/{assignment}", Recruiters, confirmAssignment},

		{"POST /postings/{posting}/moves", Recruiters, bound(previewMove)},
		{"GET /moves/{move}", Recruiters, showMove},
		{"POST /moves/{move}", Recruiters, bound(confirmMove)},
		{"POST /postings/{posting}/taggings", Recruiters, bound(previewTagging)},
		{"GET /taggings/{tagging}", Recruiters, showTagging},
		{"POST /taggings/{tagging}", Recruiters, confirmTagging},
		{"GET /deletions/{deletion}", Recruiters, showDeletion},
		{"POST /deletions/{deletion}", Recruiters, confirmDeletion},
		{"GET /postings/{posting}/import", Recruiters, onPosting(importForm)},
		{"POST /postings/{posting}/import", Recruiters, onPosting(startImport)},
		{"GET /postings/{posting}/update", Recruiters, onPosting(updateForm)},
		{"GET /imports/{import}", Recruiters, showImport},
		{"POST /postings/{posting}/exports", Recruiters, onPosting(startExport)},
		{"GET /exports/{export}", Recruiters, showExport},
		{"POST /exports/{export}", Recruiters, confirmExport},
		{"GET /exports/{export}/file", Recruiters, downloadExport},

		{"GET /postings/{posting}/messages", Recruiters, onPosting(listMessages)},
		{"POST /postings/{posting}/messages", Recruiters, onPosting(compose)},
		{"POST /postings/{posting}/invitations", Recruiters, onPosting(compose)},
		{"GET /postings/{posting}/templates", Recruiters, onPosting(savedTemplates)},
		{"POST /postings/{posting}/templates", Recruiters, onPosting(savedTemplates)},
		{"GET /messages/{message}", Recruiters, showMessage},
		{"POST /messages/{message}", Recruiters, confirmMessage},
		{"POST /messages/{message}/test", Recruiters, testMessage},
		{"POST /messages/{message}/cancel", Recruiters, cancelMessage},

		{"GET /interviews", Members, showDay},
		{"GET /postings/{posting}/interviews", Recruiters, onPosting(showInterviews)},
		{"GET /postings/{posting}/slots", Recruiters, onPosting(layOut)},
		{"POST /postings/{posting}/slots", Recruiters, onPosting(layOut)},
		{"GET /postings/{posting}/slots/{slot}", Recruiters, onPosting(editSlot)},
		{"POST /postings/{posting}/slots/{slot}", Recruiters, onPosting(editSlot)},
		{"POST /applicants/{applicant}/booking", Recruiters, bookApplicant},
		{"POST /applicants/{applicant}/no-show", Members, markNoShow},

		{"GET /dead-letters", Recruiters, listDeadLetters},
		{"POST /dead-letters/replay", Recruiters, replay},
		{"POST /dead-letters/replay-all", Recruiters, replayAll},
		{"POST /dead-letters/discard", Recruiters, discard},

		{"GET /settings", Admins, onSettings(companyForm)},
		{"POST /settings", Admins, onSettings(saveCompany)},
		{"GET /settings/careers", Admins, onBrand(brandForm)},
		{"POST /settings/careers", Admins, onBrand(saveBrand)},
		{"POST /settings/careers/uploads", Admins, uploadPicture},
		{"GET /settings/templates", Admins, onSettings(templateForm)},
		{"POST /settings/templates", Admins, onSettings(saveTemplate)},
		{"GET /settings/members", Admins, listMembers},
		{"POST /settings/members", Admins, bound(addMember)},
		{"POST /settings/members/{member}", Admins, bound(editMember)},
		{"POST /settings/members/{member}/remove", Admins, removeMember},
		{"POST /settings/members/{member}/sign-out", Admins, revokeSessions},
		{"GET /settings/sign-on", Admins, signOnForm},
		{"POST /settings/sign-on", Admins, saveSignOn},
		{"POST /settings/sign-on/remove", Admins, removeSignOn},
		{"GET /settings/keys", Admins, listKeys},
		{"POST /settings/keys", Admins, bound(createKey)},
		{"POST /settings/keys/{key}/revoke", Admins, revokeKey},
		{"GET /settings/webhooks", Admins, listWebhooks},
		{"POST /settings/webhooks", Admins, bound(addWebhook)},
		{"POST /settings/slack/{posting}", Admins, asSeen(saveSlack)},
		{"POST /settings/webhooks/{webhook}", Admins, subscribeWebhook},
		{"POST /settings/webhooks/{webhook}/enable", Admins, enableWebhook},
		{"POST /settings/webhooks/{webhook}/remove", Admins, removeWebhook},
		{"GET /settings/log", Admins, showLog},
		{"GET /settings/log/file", Admins, exportLog},
		{"GET /settings/erasures", Admins, listErasures},
		{"GET /settings/erasures/{erasure}", Admins, showCertificate},
	}
}
