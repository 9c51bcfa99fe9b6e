package announce

import (
	"context"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// poolChannel is the channel of applicants who apply through an invitation to the talent pool.
const poolChannel = "talent_pool"

func invitationToApply(language string) company.Template {
	return company.Template{
		Subject: phrase.New("[{{company}}] We invite you to apply for {{posting}}").In(language),
		Body:    phrase.New("Hello {{name}},\n\nYou agreed to hear of other positions with us. We think that {{posting}} may suit you, and would be glad to get your application.\n\n{{company}}").In(language),
	}
}

// inviteToApply returns the title of the posting that a message invites to, and the text with links to apply and to leave the pool.
func (o order) inviteToApply(ctx context.Context, tx *table.Tx, own Translations, problems *usererr.Fields) (string, Translations, error) {
	opening, err := posting.Read(ctx, o.Authorized, tx, o.terms.Opening)
	switch {
	case usererr.As(err) != nil:
		problems.Check("opening", posting.ErrNotFound)
		return "", own, nil
	case err != nil:
		return "", own, err
	case opening.ID == o.who.PostingID || !opening.Accepts(tx.Now()):
		problems.Add("opening", "not_open", "Choose another posting, which takes applications now.")
	case o.terms.Tells:
		problems.Add("opening", "one_wording", "An invitation to apply cannot be the notice of a stage.")
	}
	ending := phrase.New("Apply here:\n%s\n\nTo leave our talent pool:\n{{link}}", o.careers+"/"+opening.ID+"?channel="+poolChannel)
	for language, text := range map[string]*Text{phrase.Korean: &own.Korean, phrase.English: &own.English} {
		if *text != (Text{}) {
			text.Body += "\n\n" + ending.In(language)
		}
	}
	return opening.Title, own, nil
}
