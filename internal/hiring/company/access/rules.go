package access

import (
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/usererr"
)

// Action is something that a command does.
type Action string

const (
	Apply          Action = "apply" // or read a company's open postings, or show the token of an application
	Upload         Action = "upload"
	SignOn         Action = "sign_on"
	Register       Action = "register"
	ReadPostings   Action = "read_postings"
	EditPostings   Action = "edit_postings"
	SetRetention   Action = "set_retention"
	ErasePostings  Action = "erase_postings"
	ReadApplicants Action = "read_applicants"
	EditApplicants Action = "edit_applicants"
	WriteNotes     Action = "write_notes"
	Review         Action = "review"
	Assign         Action = "assign"
	Move           Action = "move"
	Decide         Action = "decide"         // advance or decline one applicant, without mail; a reviewer only as the posting's owner
	ApproveOffers  Action = "approve_offers" // those that name them
	Offer          Action = "offer"
	Message        Action = "message"
	Schedule       Action = "schedule"
	Delete         Action = "delete"
	Import         Action = "import"
	Export         Action = "export"
	Report         Action = "report"
	Hold           Action = "hold" // or erase those who are held, or in the talent pool, with their posting
	HandleFailures Action = "handle_failures"
	ReadCompany    Action = "read_company" // its name, its time zone and the names of its people
	ReadSettings   Action = "read_settings"
	EditSettings   Action = "edit_settings"
	ManageTeam     Action = "manage_team"
	ManageWebhooks Action = "manage_webhooks"
	ReadLog        Action = "read_log"
	EndOwnSessions Action = "end_own_sessions"
)

var (
	publicActions   = []Action{Apply, Upload, SignOn}
	reviewerActions = slices.Concat(publicActions, []Action{
		ReadCompany, ReadPostings, ReadApplicants, Review, WriteNotes, Decide, ApproveOffers, EndOwnSessions,
	})
	recruiterActions = slices.Concat(reviewerActions, []Action{
		Register, EditPostings, ErasePostings, EditApplicants, Assign, Move, Message, Schedule, Offer,
		Delete, Import, Export, Report, HandleFailures, ReadSettings,
	})
	adminActions = slices.Concat(recruiterActions, []Action{SetRetention, Hold, EditSettings, ManageTeam, ManageWebhooks, ReadLog})

	// allowed is all that anyone may do. What is not here is refused.
	allowed = map[Role][]Action{Public: publicActions, Reviewer: reviewerActions, Recruiter: recruiterActions, Admin: adminActions}
)

// ErrNoPosting refuses a posting that does not exist, or is not the actor's to know of.
var ErrNoPosting = usererr.NotFound("posting_not_found", "There is no such posting.")

// authorise is the one place that decides who may do what (G12). postingTeam is nil until the posting has been read.
func authorise(actor Actor, action Action, postingID string, postingTeam *PostingTeam) error {
	who := actor.who
	switch permitted := slices.Contains(allowed[who.Role], action); {
	case actor.env == nil, !permitted && who.Role == Public:
		return errNoKey
	case !permitted:
		return forbidden(action)
	case who.Role == Public, action == Apply: // anyone may apply anywhere
		return nil
	case postingID != "" && hiring.CompanyOf(postingID) != who.CompanyID:
		return ErrNoPosting
	case postingTeam == nil, slices.Contains(publicActions, action):
		return nil
	case who.RoleIn(*postingTeam) == "":
		return ErrNoPosting
	case !slices.Contains(allowed[who.RoleIn(*postingTeam)], action),
		action == Decide && who.RoleIn(*postingTeam) == Reviewer && !who.Owns(*postingTeam):
		return forbidden(action)
	}
	return nil
}

func forbidden(action Action) error {
	if slices.Contains(recruiterActions, action) {
		return usererr.Forbidden("recruiter_only", "A reviewer may only read, score and write notes.")
	}
	return usererr.Forbidden("admin_only", "Only an admin may do this.")
}
