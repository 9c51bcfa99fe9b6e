package messages

import (
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
)

// InNote is a member, and the note that names them.
type InNote struct {
	access.ForMember
	Note   string `json:"note"`
	Number int    `json:"number"`
}

// Mention is an [InNote], with the id of the applicant whom the note is about.
type Mention struct {
	Applicant string
	InNote
}

var (
	Mentioned   = &outbox.Topic[Mention]{Name: "member.mentioned"}
	MentionMail = outbox.Kind[InNote]{Spec: outbox.Spec{
		Name: "mention_mail", Queue: hiring.MailQueue, Label: phrase.New("Mail to a member whom a note names"),
	}}
)

func PlanMention(event outbox.Event, m Mention) []*outbox.Row {
	return []*outbox.Row{MentionMail.New(event, m.InNote, m.Applicant)}
}
