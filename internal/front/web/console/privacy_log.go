package console

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy/accesslog"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// logLine is a line of the access log, in words.
type logLine struct {
	*access.Line
	Who, Posting string
	What, Words  phrase.Phrase
	Tone         string
}

type logPage struct {
	Lines   []logLine
	Next    string
	Names   names
	Members []web.Option
	Filter  string // a query string
}

func showLog(v visit) error {
	filter, parameters, err := web.BindQuery[accesslog.Filter](v.Request.URL.Query())
	if err != nil {
		return err
	}
	maps.Copy(v.Form, parameters)
	list, err := accesslog.List(v.ctx, v.actor, filter, v.paging())
	if usererr.Is(err, usererr.KindInvalid) {
		v.Refuse(err)
	} else if err != nil {
		return err
	}
	postings, err := posting.All(v.ctx, v.actor)
	if err != nil {
		return err
	}
	people, err := access.Names(v.ctx, v.actor)
	if err != nil {
		return err
	}
	d, ids := logPage{Next: list.Next, Filter: web.QueryString(parameters)}, []string{filter.ApplicantID}
	for _, line := range list.Items {
		shown := v.wordLine(line, people)
		if i := slices.IndexFunc(postings, func(p *posting.Posting) bool { return p.ID == line.PostingID }); i >= 0 {
			shown.Posting = postings[i].Title
		}
		d.Lines, ids = append(d.Lines, shown), append(ids, line.ApplicantID)
	}
	for id, name := range people {
		d.Members = append(d.Members, web.Option{Value: id, Label: name})
	}
	slices.SortFunc(d.Members, func(a, b web.Option) int { return strings.Compare(a.Label, b.Label) })
	d.Members = slices.Insert(d.Members, 0, web.Option{Label: v.Say(phrase.New("Anyone"))})
	if d.Names, err = application.Labels(v.ctx, v.actor, ids); err != nil {
		return err
	}
	return v.show("log", phrase.New("Access log"), d)
}

func (v visit) wordLine(line *access.Line, people access.Directory) logLine {
	shown := logLine{Line: line, Who: cmp.Or(people[line.MemberID], line.Actor), Tone: "warn"}
	shown.What = map[access.LoggedAction]phrase.Phrase{
		access.Listed: phrase.New("Listed"), access.Searched: phrase.New("Searched"), access.Viewed: phrase.New("Viewed"),
		access.Downloaded: phrase.New("Downloaded"), access.Exported: phrase.New("Exported"), access.Added: phrase.New("Added"),
		access.Edited: phrase.New("Changed"), access.Messaged: phrase.New("Wrote to"), access.Held: phrase.New("Put on hold"),
		access.Released: phrase.New("Ended a hold"), access.Deleted: phrase.New("Deleted"), access.Erased: phrase.New("Erased"),
		access.SignedIn: phrase.New("Signed in"), access.Rights: phrase.New("Changed rights"),
		access.SignedOff: phrase.New("Signed out"), access.Configured: phrase.New("Managed"), access.Uploaded: phrase.New("Uploaded"),
		access.Replayed: phrase.New("Replayed a failure"), access.Discarded: phrase.New("Discarded a failure"),
	}[line.Action]
	shown.Words = wordChange(line.Change, people[line.Of])
	if line.Action == access.Replayed || line.Action == access.Discarded {
		shown.Words = phrase.New("All")
		if line.Name != "" {
			shown.Words = v.gate.Kinds().Of(outbox.KindName(line.Name)).Label
		}
	}
	switch line.Action {
	case access.Listed, access.Searched, access.Viewed, access.SignedIn, access.SignedOff:
		shown.Tone = ""
	case access.Deleted, access.Erased:
		shown.Tone = "bad"
	}
	return shown
}

func wordChange(change access.Change, member string) phrase.Phrase {
	return map[access.Change]phrase.Phrase{
		access.Admitted:         phrase.New("Added %s as a member", member),
		access.RoleChanged:      phrase.New("Changed the role of %s", member),
		access.MemberRenamed:    phrase.New("Renamed %s", member),
		access.Removed:          phrase.New("Removed %s", member),
		access.SignedOut:        phrase.New("Signed %s out everywhere", member),
		access.KeyCreated:       phrase.New("Created an API key"),
		access.KeyRevoked:       phrase.New("Revoked an API key"),
		access.TeamChanged:      phrase.New("Who sees it"),
		access.SignOnChanged:    phrase.New("Single sign-on"),
		access.SettingsChanged:  phrase.New("Changed the settings"),
		access.BrandChanged:     phrase.New("Changed the careers page"),
		access.WebhookAdded:     phrase.New("Added a webhook"),
		access.WebhookChanged:   phrase.New("Changed a webhook"),
		access.WebhookEnabled:   phrase.New("Enabled a webhook"),
		access.WebhookRemoved:   phrase.New("Removed a webhook"),
		access.CalendarSet:      phrase.New("Connected or removed a calendar"),
		access.ReportMailSet:    phrase.New("Turned their weekly report mail on or off"),
		access.TemplateSaved:    phrase.New("Saved a template"),
		access.TemplateRemoved:  phrase.New("Removed a template"),
		access.PostingCreated:   phrase.New("Created the posting"),
		access.PostingEdited:    phrase.New("Changed the posting"),
		access.RetentionChanged: phrase.New("Changed the retention"),
		access.StageRemoved:     phrase.New("Removed a stage"),
		access.SlackSet:         phrase.New("Set up Slack"),
		access.SlackRemoved:     phrase.New("Disconnected Slack"),
		access.SlotsAdded:       phrase.New("Laid out interview slots"),
		access.SlotChanged:      phrase.New("Changed a slot"),
		access.SlotCancelled:    phrase.New("Cancelled a slot"),
		access.MessageCancelled: phrase.New("Cancelled a message"),
		access.ReviewersMailed:  phrase.New("Reminded reviewers"),
	}[change]
}

func exportLog(v visit) error {
	filter, _, err := web.BindQuery[accesslog.Filter](v.Request.URL.Query())
	var link string
	if err == nil {
		link, err = accesslog.Export(v.ctx, v.actor, filter)
	}
	if err != nil {
		return err
	}
	return v.Leave(link)
}
