package profile

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

const maxMentions = 10

// mentioned returns the members whom a text names with an @: by their name, its first word, their address, or the part
// before its @. The longest fit wins. A word that fits several members equally is refused.
func mentioned(text string, members []*access.Member) (found []*access.Member, err error) {
	text = strings.ToLower(norm.NFKC.String(text))
	for at, r := range text {
		if before, _ := utf8.DecodeLastRuneInString(text[:at]); r != '@' || before < utf8.RuneSelf && inWord(before) {
			continue
		}
		var best []*access.Member
		longest := 0
		for _, m := range members {
			if n := fit(text[at+1:], m); n > longest {
				best, longest = []*access.Member{m}, n
			} else if n == longest && n > 0 {
				best = append(best, m)
			}
		}
		if len(best) > 1 {
			return nil, usererr.At("text", "ambiguous_mention", "“%s” could mean several members. Write the whole name, or the address: @%s.",
				text[at:at+1+longest], best[0].Email)
		} else if len(best) == 1 && !slices.Contains(found, best[0]) {
			found = append(found, best[0])
		}
	}
	if len(found) > maxMentions {
		return nil, usererr.At("text", "too_many_mentions", "A note can mention at most %s members.", maxMentions)
	}
	return found, nil
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// fit is the length of the longest of a member's names that a text begins with, or 0.
func fit(text string, m *access.Member) (longest int) {
	name := strings.ToLower(norm.NFKC.String(m.Name))
	first, _, _ := strings.Cut(name, " ")
	local, _, _ := strings.Cut(m.Email, "@")
	for _, form := range []string{name, strings.ReplaceAll(name, " ", ""), first, m.Email, local} {
		rest, begins := strings.CutPrefix(text, form)
		next, _ := utf8.DecodeRuneInString(rest)
		if begins && (!inWord(next) && next != '@' || next == '님' || next == '씨') {
			longest = max(longest, len(form))
		}
	}
	return longest
}

// mention records whom a note names, and enqueues a mail to each who may read it and has not had one.
func mention(
	ctx context.Context, auth access.Authorized, tx *table.Tx,
	a *application.Applicant, p *posting.Posting, note *application.Note, number int,
) error {
	mailed := note.Mentions
	if note.Mentions = nil; !strings.ContainsAny(note.Text, "@＠") {
		return nil
	}
	members, err := access.Members(auth.CompanyID).Collect(ctx, auth.DB)
	if err == nil {
		members, err = mentioned(note.Text, members)
	}
	for _, m := range members {
		if m.ID == auth.MemberID {
			continue
		}
		reads := note.ReadBy(m.Identity(auth.CompanyID), a, p)
		note.Mentions = append(note.Mentions, application.Mention{MemberID: m.ID, Mailed: reads})
		if reads && !slices.Contains(mailed, application.Mention{MemberID: m.ID, Mailed: true}) {
			to := messages.InNote{ForMember: access.ForMember{MemberID: m.ID}, Note: note.ID, Number: number}
			messages.Mentioned.Raise(tx, auth.Follows, messages.Mentioned.Event(auth.CompanyID, p.ID, tx.Now()),
				messages.Mention{Applicant: a.ID, InNote: to})
		}
	}
	return err
}
