package send

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// FanOut enqueues a separate mail for each follower, so that each is retried alone. A row
// names its follower by a hash.
func FanOut(ctx context.Context, tx *table.Tx, row *outbox.Row, args messages.ToFollowers) error {
	p, err := posting.Item(row.Event.Scope).Get(ctx, tx)
	if err != nil {
		return err
	}
	if p.Gone() {
		return hiring.Deleted()
	}
	for _, follower := range p.Followers {
		one := messages.ToFollower{ToFollowers: args, Follower: ident.Hash(p.ID, follower)}
		outbox.Save(tx, messages.FollowerMail.Then(row, one, tx.Now(), row.Subjects...))
	}
	return nil
}

// ofFollower returns an effect's subject with a [follower].
func ofFollower(
	ctx context.Context, claim *outbox.Claim, hash string,
) (s application.Subject, address string, who access.Identity, err error) {
	if s, err = application.SubjectOf(ctx, claim); err != nil {
		return s, "", who, err
	}
	address, who, err = follower(ctx, claim, s, hash)
	return s, address, who, err
}

// follower returns a follower's address, and the identity that decides what they may see. An address that
// belongs to no member, such as a team's mailing list, may see what any recruiter may.
func follower(
	ctx context.Context, claim *outbox.Claim, s application.Subject, hash string,
) (address string, who access.Identity, err error) {
	p := s.Posting
	i := slices.IndexFunc(p.Followers, func(follower string) bool { return ident.Hash(p.ID, follower) == hash })
	if i < 0 {
		return "", who, outcome.Skip("no_longer_follower", "This person no longer follows the posting.")
	}
	member, err := access.MemberItem(s.Company.ID, access.MemberID(s.Company.ID, p.Followers[i])).Get(ctx, claim.DB)
	who.Role = access.Recruiter
	if member != nil {
		who = member.Identity(s.Company.ID)
	}
	if who.RoleIn(p.PostingTeam) == "" {
		err = cmp.Or(err, errNotOnPosting)
	}
	return p.Followers[i], who, err
}

var errOtherPosition = outcome.Skip("other_position", "This person reviews only other positions.")

// Follower writes one follower's mail, with a link into the console at baseURL.
func Follower(baseURL string) Writer[messages.ToFollower] {
	return func(ctx context.Context, claim *outbox.Claim, args messages.ToFollower) (Letter, error) {
		s, address, who, err := ofFollower(ctx, claim, args.Follower)
		if err != nil {
			return Letter{}, err
		}
		p := s.Posting
		subject := phrase.New("[%s] %s new applicants", p.Title, args.Count)
		body := phrase.New("%s applicants were added to %s.\n\n%s", args.Count, p.Title, baseURL+"/console/applicants?posting_id="+p.ID)
		if a := s.Applicant; a != nil && !a.VisibleTo(who, p) {
			return Letter{}, errOtherPosition
		} else if a != nil {
			name := a.SeenBy(who, p).MailedName(p.Language)
			subject = phrase.New("[%s] New applicant: %s", p.Title, name)
			body = phrase.New("%s applied for %s.\n\n%s", name, p.Title, baseURL+"/console/applicants/"+a.ID)
		}
		return Letter{Company: s.Company, To: address, Subject: subject.In(p.Language), Body: body.In(p.Language)}, nil
	}
}

// Digest writes the mail that counts the applicants since the last digest, and names the first few. For a recruiter it
// does the same for the reviews that were submitted.
func Digest(baseURL string) Writer[digest.ToFollower] {
	return func(ctx context.Context, claim *outbox.Claim, args digest.ToFollower) (Letter, error) {
		s, address, who, err := ofFollower(ctx, claim, args.Follower)
		if err != nil {
			return Letter{}, err
		}
		p, letter := s.Posting, Letter{Company: s.Company, To: address}
		applied, appliedErr := namesOf(ctx, claim, p, who, args.Named(digest.Applied), args.Applied)
		reviewed, reviewedErr := namesOf(ctx, claim, p, who, args.Named(digest.Reviewed), args.Reviewed)
		if args.Applied > 0 {
			letter.Subject = phrase.New("[%s] New applicants: %s", p.Title, args.Applied).In(p.Language)
			letter.Body = phrase.New("New applicants for %s since the last digest: %s", p.Title,
				args.Applied).In(p.Language) + "\n\n" + applied + "\n"
		}
		if args.Reviewed > 0 && who.RoleIn(p.PostingTeam) != access.Reviewer {
			letter.Subject = cmp.Or(letter.Subject, phrase.New("[%s] Reviews submitted: %s", p.Title, args.Reviewed).In(p.Language))
			letter.Body += phrase.New("Reviews submitted since the last digest: %s", args.Reviewed).In(p.Language) + "\n\n" + reviewed + "\n"
		}
		if letter.Subject == "" {
			return Letter{}, outcome.Skip("no_news", "There is nothing in it for this person.")
		}
		letter.Body += baseURL + "/console/applicants?posting_id=" + p.ID
		return letter, errors.Join(appliedErr, reviewedErr)
	}
}

// namesOf lists the first few applicants of count pieces of news, as someone sees them.
func namesOf(ctx context.Context, claim *outbox.Claim, p *posting.Posting, who access.Identity, ids []string, count int) (string, error) {
	var names strings.Builder
	first, err := table.GetReadable(ctx, claim.DB, table.Each(claim.Event.Tenant, ids, application.Item))
	for i, a := range first {
		if !a.Gone() && a.VisibleTo(who, p) && slices.Index(ids, a.ID) == i {
			names.WriteString("- " + a.SeenBy(who, p).MailedName(p.Language) + "\n")
		}
	}
	if len(first) > 0 && len(first) < count {
		names.WriteString(phrase.New("and %s more", count-len(first)).In(p.Language) + "\n")
	}
	return names.String(), err
}
