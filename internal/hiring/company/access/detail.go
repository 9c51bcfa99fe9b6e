package access

// Detail says what a line of the log is about, when that is not applicants.
type Detail struct {
	Change Change `json:"change,omitempty" doc:"What was done, such as member_added, key_created, webhook_added, settings or retention. More may come."`
	Of     string `json:"of,omitempty" doc:"The id of the member, key, webhook, template, stage, slot, message or effect."`
	Name   string `json:"name,omitempty" doc:"The key's name, the webhook's address, the effect's kind, or the settings that changed."`
	Role   Role   `json:"role,omitempty" doc:"That the member or the key has now."`
}

type Change string

// Changes of rights.
const (
	Admitted      Change = "member_added"
	RoleChanged   Change = "role_changed"
	Removed       Change = "member_removed"
	SignedOut     Change = "signed_out"
	KeyCreated    Change = "key_created"
	KeyRevoked    Change = "key_revoked"
	TeamChanged   Change = "posting_people"
	SignOnChanged Change = "sign_on"
)

// Changes of settings.
const (
	SettingsChanged  Change = "settings"
	BrandChanged     Change = "careers_page"
	MemberRenamed    Change = "member_renamed"
	WebhookAdded     Change = "webhook_added"
	WebhookChanged   Change = "webhook_changed"
	WebhookEnabled   Change = "webhook_enabled"
	WebhookRemoved   Change = "webhook_removed"
	CalendarSet      Change = "calendar_set"
	ReportMailSet    Change = "report_mail_set"
	TemplateSaved    Change = "template_saved"
	TemplateRemoved  Change = "template_removed"
	PostingCreated   Change = "posting_created"
	PostingEdited    Change = "posting_edited"
	RetentionChanged Change = "retention"
	StageRemoved     Change = "stage_removed"
	SlackSet         Change = "slack_set"
	SlackRemoved     Change = "slack_removed"
	SlotsAdded       Change = "slots_added"
	SlotChanged      Change = "slot_changed"
	SlotCancelled    Change = "slot_cancelled"
	MessageCancelled Change = "message_cancelled"
	ReviewersMailed  Change = "reviewers_reminded"
)
