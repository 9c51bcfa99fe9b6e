// Package console is the pages that recruiters work in. They call the same commands as the JSON
// routes, and add only their own way of asking and showing.
package console

// Access says who may use a route.
type Access int

// The levels of access.
const (
	Members Access = iota + 1
	Admins
	Anyone
)

// Route is one page, or one form's target, below /console.
type Route struct {
	Pattern string
	Access  Access
	serve   func(visit) error
}

// Routes is every route of the console.
func Routes() []Route {
	return []Route{
		{"GET /sign-in", Anyone, signInForm},
		{"POST /sign-in", Anyone, requestLink},
		{"GET /sign-in/{token}", Anyone, showLink},
		{"POST /sign-in/{token}", Anyone, useLink},
		{"POST /sign-out", Members, signOut},
		{"POST /sign-out/everywhere", Members, signOutEverywhere},

		{"GET ", Members, listPostings},
		{"GET /{$}", Members, listPostings},
		{"GET /postings/new", Members, newPosting},
		{"POST /postings/new", Members, newPosting},
		{"GET /postings/{posting}", Members, onPosting(showPosting)},
		{"GET /postings/{posting}/edit", Members, onPosting(editPosting)},
		{"POST /postings/{posting}/edit", Members, onPosting(editPosting)},
		{"POST /postings/{posting}/status", Members, onPosting(setStatus)},
		{"POST /postings/{posting}/erase", Members, onPosting(erasePosting)},
		{"POST /postings/{posting}/uploads", Members, onPosting(upload)},
		{"GET /postings/{posting}/add", Members, onPosting(addForm)},
		{"POST /postings/{posting}/add", Members, onPosting(addApplicant)},

		{"GET /applicants", Members, listApplicants},
		{"POST /applicants/delete", Members, bound(deleteApplicants)},
		{"GET /applicants/{applicant}", Members, onApplicant(showApplicant)},
		{"GET /applicants/{applicant}/edit", Members, onApplicant(editApplicant)},
		{"POST /applicants/{applicant}/edit", Members, onApplicant(saveApplicant)},
		{"POST /applicants/{applicant}/stage", Members, bound(setStage)},
		{"POST /applicants/{applicant}/notes", Members, bound(addNote)},
		{"POST /applicants/{applicant}/tags", Members, bound(tagApplicant)},
		{"GET /applicants/{applicant}/files/{kind}", Members, openFile},

		{"POST /postings/{posting}/moves", Members, bound(previewMove)},
		{"GET /moves/{move}", Members, showMove},
		{"POST /moves/{move}", Members, bound(confirmMove)},
		{"POST /postings/{posting}/taggings", Members, bound(previewTagging)},
		{"GET /taggings/{tagging}", Members, showTagging},
		{"POST /taggings/{tagging}", Members, confirmTagging},
		{"GET /deletions/{deletion}", Members, showDeletion},
		{"POST /deletions/{deletion}", Members, confirmDeletion},
		{"GET /postings/{posting}/import", Members, onPosting(importForm)},
		{"POST /postings/{posting}/import", Members, onPosting(startImport)},
		{"GET /imports/{import}", Members, showImport},
		{"POST /postings/{posting}/exports", Members, onPosting(startExport)},
		{"GET /exports/{export}", Members, showExport},
		{"POST /exports/{export}", Members, confirmExport},
		{"GET /exports/{export}/file", Members, downloadExport},

		{"GET /dead-letters", Members, listDeadLetters},
		{"POST /dead-letters/replay", Members, replay},
		{"POST /dead-letters/replay-all", Members, replayAll},
		{"POST /dead-letters/discard", Members, discard},

		{"GET /settings", Admins, onSettings(companyForm)},
		{"POST /settings", Admins, onSettings(saveCompany)},
		{"GET /settings/templates", Admins, onSettings(templateForm)},
		{"POST /settings/templates", Admins, onSettings(saveTemplate)},
		{"GET /settings/members", Admins, listMembers},
		{"POST /settings/members", Admins, bound(addMember)},
		{"POST /settings/members/{member}/remove", Admins, removeMember},
		{"POST /settings/members/{member}/sign-out", Admins, revokeSessions},
		{"GET /settings/keys", Admins, listKeys},
		{"POST /settings/keys", Admins, bound(createKey)},
		{"POST /settings/keys/{key}/revoke", Admins, revokeKey},
		{"GET /settings/webhooks", Admins, listWebhooks},
		{"POST /settings/webhooks", Admins, bound(addWebhook)},
		{"POST /settings/webhooks/{webhook}/remove", Admins, removeWebhook},
		{"GET /settings/log", Admins, showLog},
	}
}
