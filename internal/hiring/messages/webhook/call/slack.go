package call

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/guard"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Slack returns the handler that posts a tally to its posting's channel, with links into the console at baseURL.
func Slack(allowed guard.Guard, baseURL string) func(context.Context, *outbox.Claim, digest.Tally) error {
	client := newClient(allowed)
	return func(ctx context.Context, claim *outbox.Claim, t digest.Tally) error {
		hook, err := digest.HookItem(claim.Event.Scope).Get(ctx, claim.DB)
		if err != nil {
			return outbox.Unsent(err)
		} else if hook == nil {
			return outcome.Skip("slack_removed", "The posting has no Slack channel any more.")
		}
		text, err := slackText(ctx, claim, t, baseURL)
		if err != nil {
			return outbox.Unsent(err)
		}
		return client.postToSlack(ctx, hook.URL, text, claim.DB.Now())
	}
}

// Without these, a name such as <!channel> would notify everyone.
var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func slackText(ctx context.Context, claim *outbox.Claim, t digest.Tally, baseURL string) (string, error) {
	s, err := application.SubjectOf(ctx, claim)
	if err != nil {
		return "", err
	}
	p, language := s.Posting, s.Company.Language
	lines := []string{slackEscapes.Replace(p.Title)}
	for _, part := range []struct {
		what  digest.What
		count int
		words phrase.Phrase
		path  string
	}{
		{digest.Applied, t.Applied, phrase.New("New applicants: %s", t.Applied), "/applicants?posting_id=" + p.ID},
		{digest.Booked, t.Booked, phrase.New("Interviews booked or changed: %s", t.Booked), "/postings/" + p.ID + "/interviews"},
		{digest.Cancelled, t.Cancelled, phrase.New("Interviews cancelled: %s", t.Cancelled), "/postings/" + p.ID + "/interviews"},
		{digest.Failed, t.Failed, phrase.New("Failures that need a person: %s", t.Failed), "/dead-letters"},
	} {
		if part.count == 0 {
			continue
		}
		line := fmt.Sprintf("<%s/console%s|%s>", baseURL, part.path, slackEscapes.Replace(part.words.In(language)))
		if p.NamesInSlack() {
			named, err := table.GetReadable(ctx, claim.DB, table.Each(s.Company.ID, t.Named(part.what), application.Item))
			if err != nil {
				return "", err
			}
			for _, a := range named {
				if !a.Gone() {
					line += "\n• " + slackEscapes.Replace(a.MailedName(language))
				}
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), nil
}

// postToSlack never puts the address, which is a secret, in an error.
func (c client) postToSlack(ctx context.Context, address, text string, now time.Time) error {
	body, err := json.Marshal(map[string]any{"text": text, "unfurl_links": false})
	if err != nil {
		return fmt.Errorf("encode a Slack message: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return outcome.Permanent("address_not_allowed", "Webhooks may not go to this address.")
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"Jiwon"}}
	reply, err := c.http.Do(request)
	if err != nil {
		return unanswered(err)
	}
	defer reply.Body.Close()
	switch code := fmt.Sprint("HTTP ", reply.StatusCode); {
	case reply.StatusCode/100 == 2:
		return nil
	case reply.StatusCode == http.StatusTooManyRequests:
		seconds, _ := strconv.Atoi(reply.Header.Get("Retry-After")) // without one, the next sweep is soon enough
		return outcome.ThrottledUntil(now.Add(time.Duration(min(seconds, 3600)) * time.Second))
	case reply.StatusCode >= http.StatusInternalServerError:
		return outcome.Citing(code, outcome.Temporary("slack_unavailable", "Slack is not available just now."))
	default:
		refused := outcome.Permanent("slack_refused", "Slack refused the message. Its address may have been revoked, or the channel archived.")
		return outcome.Citing(code, refused)
	}
}
