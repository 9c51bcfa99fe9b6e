package migrate

import (
	"testing"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/outbox"
)

func TestOldEffectGetsItsNumbersAndItsKindOnlyOnce(t *testing.T) {
	for _, c := range []struct{ kind, args, wantKind, wantArgs string }{
		{"followers", `{"count":"12"}`, "followers", `{"count":12}`},
		{"followers", `{"count":""}`, "followers", `{"count":0}`},
		{"interview_mail", `{"sequence":"2","stage":"1"}`, "interview_mail", `{"sequence":2,"stage":"1"}`},
		{"count", `{"applied":"-1","offer":"1"}`, "count", `{"applied":-1,"offer":1}`},
		{"event_webhook", `{"type":"message.sent"}`, "webhook", `{"type":"message.sent"}`},
		{"event_webhooks", ``, "webhooks", ``},
	} {
		row := &outbox.Row{Kind: outbox.KindName(c.kind), Args: []byte(c.args)}
		if changed := effectTo3(row); !changed || string(row.Kind) != c.wantKind || string(row.Args) != c.wantArgs {
			t.Errorf("%s %s becomes %s %s (changed: %t), want %s %s", c.kind, c.args, row.Kind, row.Args, changed, c.wantKind, c.wantArgs)
		}
		if effectTo3(row) {
			t.Errorf("%s %s changes a second time", c.kind, c.args)
		}
	}
}

func TestOldLogLineGetsAMembersIDOnlyIfAMemberWroteIt(t *testing.T) {
	for _, c := range []struct {
		line access.Line
		want string
	}{
		{access.Line{Actor: "kim@example.com"}, access.MemberID("company", "kim@example.com")},
		{access.Line{Actor: "kim@example.com", MemberID: "known"}, "known"},
		{access.Line{Actor: access.KeyPrefix + "sync@example.com"}, ""},
		{access.Line{Actor: access.TheRetention}, ""},
	} {
		before := c.line.MemberID
		if changed := logLineTo3("company", &c.line); c.line.MemberID != c.want || changed != (before != c.want) {
			t.Errorf("a line by %s has the member %q (changed: %t), want %q", c.line.Actor, c.line.MemberID, changed, c.want)
		}
	}
}
