package send

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/message"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// FanOut owes each follower a mail of their own, so that each is retried alone. A row
// names its follower by a hash.
func FanOut(ctx context.Context, tx *table.Tx, row *outbox.Row, args message.ToFollowers) error {
	p, err := posting.Item(row.Event.Scope).Get(ctx, tx)
	if err != nil {
		return err
	}
	if p.Gone() {
		return hiring.Deleted()
	}
	for _, follower := range p.Followers {
		one := message.ToFollower{ToFollowers: args, Follower: ident.Hash(p.ID, follower)}
		outbox.Save(tx, message.FollowerMail.Then(row, one, tx.Now(), row.Subjects...))
	}
	return nil
}

// Follower writes one follower's mail, with a link into the console at baseURL.
func Follower(baseURL string) Writer[message.ToFollower] {
	return func(ctx context.Context, claim *outbox.Claim, args message.ToFollower) (Letter, error) {
		s, err := applicant.SubjectOf(ctx, claim)
		if err != nil {
			return Letter{}, err
		}
		p := s.Posting
		i := slices.IndexFunc(p.Followers, func(follower string) bool { return ident.Hash(p.ID, follower) == args.Follower })
		if i < 0 {
			return Letter{}, outcome.Skip("no_longer_follower", "This person no longer follows the posting.")
		}
		// An address that is no member's, such as a team's list, is told what any recruiter may see.
		who := access.Identity{Role: access.Recruiter}
		member, err := access.MemberItem(s.Company.ID, access.MemberID(s.Company.ID, p.Followers[i])).Get(ctx, claim.DB)
		if member != nil {
			who = member.Identity(s.Company.ID)
		}
		if err != nil || who.RoleIn(p.Circle) == "" {
			return Letter{}, cmp.Or(err, errNotOnPosting)
		}
		subject := phrase.New("[%s] %s new applicants", p.Title, args.Count)
		body := phrase.New("%s applicants were added to %s.\n\n%s", args.Count, p.Title, baseURL+"/console/applicants?posting_id="+p.ID)
		if a := s.Applicant; a != nil {
			name := a.SeenBy(who, p).MailedName(p.Language)
			subject = phrase.New("[%s] New applicant: %s", p.Title, name)
			body = phrase.New("%s applied for %s.\n\n%s", name, p.Title, baseURL+"/console/applicants/"+a.ID)
		}
		return Letter{Company: s.Company, To: p.Followers[i], Subject: subject.In(p.Language), Body: body.In(p.Language)}, nil
	}
}
