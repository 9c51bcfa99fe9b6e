package access

import (
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/refusal"
)

// Action is something that a command does.
type Action string

// The actions.
const (
	Apply          Action = "apply" // or read a company's open postings
	Upload         Action = "upload"
	Register       Action = "register"
	ReadPostings   Action = "read_postings"
	EditPostings   Action = "edit_postings"
	SetRetention   Action = "set_retention"
	ErasePostings  Action = "erase_postings"
	ReadApplicants Action = "read_applicants"
	EditApplicants Action = "edit_applicants"
	WriteNotes     Action = "write_notes"
	Move           Action = "move"
	Delete         Action = "delete"
	Import         Action = "import"
	Export         Action = "export"
	HandleFailures Action = "handle_failures"
	ReadSettings   Action = "read_settings"
	EditSettings   Action = "edit_settings"
	ManageTeam     Action = "manage_team"
	ManageWebhooks Action = "manage_webhooks"
	ReadLog        Action = "read_log"
	EndOwnSessions Action = "end_own_sessions"
)

var (
	publicActions    = []Action{Apply, Upload}
	recruiterActions = slices.Concat(publicActions, []Action{
		Register, ReadPostings, EditPostings, ErasePostings, ReadApplicants, EditApplicants, WriteNotes, Move, Delete, Import, Export,
		HandleFailures, ReadSettings, EndOwnSessions,
	})
	adminActions = slices.Concat(recruiterActions, []Action{SetRetention, EditSettings, ManageTeam, ManageWebhooks, ReadLog})

	// allowed is all that anyone may do. What is not here is refused.
	allowed = map[Role][]Action{Public: publicActions, Recruiter: recruiterActions, Admin: adminActions}
)

// ErrNoPosting refuses a posting that does not exist, or is not the actor's to know of.
var ErrNoPosting = refusal.NotFound("posting_not_found", "There is no such posting.")

// authorise is the one place that decides who may do what.
func authorise(actor Actor, action Action, postingID string) error {
	switch permitted := slices.Contains(allowed[actor.who.Role], action); {
	case actor.env == nil, !permitted && actor.who.Role == Public:
		return errNoKey
	case !permitted:
		return refusal.Forbidden("admin_only", "Only an admin may do this.")
	case actor.who.Role == Public, action == Apply: // anyone may apply anywhere
		return nil
	case postingID != "" && hiring.CompanyOf(postingID) != actor.who.CompanyID:
		return ErrNoPosting
	}
	return nil
}
