package posting

import (
	"fmt"
	"slices"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

const maxFollowers = 50

// Digest says how often followers are notified of new applicants. If empty, they are notified of each.
type Digest string

const (
	NoDigest Digest = "off" // in an edit; it is stored as ""
	Hourly   Digest = "hourly"
	Daily    Digest = "daily"
)

// UsualDigest is what a new posting has.
const UsualDigest = Hourly

// Slack says that a posting has a channel. Its address is a secret, and is stored apart.
type Slack struct {
	Names bool `json:"names" doc:"It may name applicants, unless the posting is blind or restricted."`
}

// NamesInSlack reports whether the posting's channel may know who has applied.
func (p *Posting) NamesInSlack() bool {
	return p.Slack != nil && p.Slack.Names && !p.Blind && !p.Restricted
}

func (p *Posting) editFollowers(edit Edit, problems *usererr.Fields) {
	p.Followers = normalFollowers(normal.Given(edit.Followers, p.Followers), problems)
	switch p.Digest = normal.Given(edit.Digest, p.Digest); p.Digest {
	case NoDigest, "":
		p.Digest = ""
	case Hourly, Daily:
	default:
		problems.Add("digest", "unknown_value", "Choose one of: %s.", "off, hourly, daily")
	}
}

func normalFollowers(addresses []string, problems *usererr.Fields) []string {
	if len(addresses) > maxFollowers {
		problems.Add("followers", "too_many", "Give at most %s.", maxFollowers)
		return nil
	}
	var followers []string
	for i, address := range addresses {
		email, err := normal.RequiredEmail(address)
		if err != nil {
			problems.Add(fmt.Sprintf("followers[%d]", i), "bad_email", "“%s” is not an email address.", phrase.Excerpt(address))
		}
		if !slices.Contains(followers, email) {
			followers = append(followers, email)
		}
	}
	return followers
}
