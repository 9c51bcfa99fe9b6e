package posting

import (
	"context"
	"maps"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Notices is the receipt and the notices that one posting words in its own way.
type Notices struct {
	Templates company.Templates `json:"templates" doc:"By name, as the company's. Each replaces the company's of that name."`
	Version   int               `json:"version" doc:"Send it with an edit, to get 409 if someone else has made one since."`
}

var NoticesType = &table.Type[Notices]{Name: "posting_notices"}

func noticesItem(postingID string) table.Item[Notices] {
	return NoticesType.At(Partition(postingID), "notices")
}

// Over returns a company's templates with the posting's in their place. One for both languages replaces both of the company's.
func (n Notices) Over(usual company.Templates) company.Templates {
	all := company.Templates{}
	for name, t := range usual {
		base, _, _ := strings.Cut(name, ".")
		if _, replaced := n.Templates[base]; !replaced {
			all[name] = t
		}
	}
	maps.Copy(all, n.Templates)
	return all
}

// Wordings returns the templates of a posting's receipt and notices.
func Wordings(ctx context.Context, r table.Reader, p *Posting) (company.Templates, error) {
	usual, err := table.Or(company.TemplatesItem(hiring.CompanyOf(p.ID)).Get(ctx, r))
	if err != nil || !p.OwnNotices {
		return usual, err
	}
	own, err := table.Or(noticesItem(p.ID).Get(ctx, r))
	return own.Over(usual), err
}

func GetNotices(ctx context.Context, actor access.Actor, id string) (Notices, error) {
	auth, err := actor.May(access.Message, id)
	if err != nil {
		return Notices{}, err
	}
	if _, err := Read(ctx, auth, auth.DB, id); err != nil {
		return Notices{}, err
	}
	own, err := table.Or(noticesItem(id).Get(ctx, auth.DB))
	return Notices{own.Over(nil), max(own.Version, 1)}, err
}

// EditNotices puts in some of a posting's own templates. An empty one is removed. A Version of 0 skips that check.
func EditNotices(ctx context.Context, actor access.Actor, id string, edit Notices) (next Notices, err error) {
	auth, err := actor.May(access.Message, id)
	if err != nil {
		return next, err
	}
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		p, err := Read(ctx, auth, tx, id)
		if err != nil {
			return err
		}
		own, err := table.Or(noticesItem(id).Get(ctx, tx))
		if next.Version = max(own.Version, 1); err != nil {
			return err
		} else if edit.Version != 0 && edit.Version != next.Version {
			return usererr.Conflict("stale", "Someone else has changed this template. Look at it as it is now, and try again.")
		}
		var problems usererr.Fields
		next.Templates, err = own.Templates.With(edit.Templates)
		if problems.Check("templates", err); err != nil || maps.Equal(next.Templates, own.Templates) {
			return problems.Err()
		}
		next.Version++
		p.OwnNotices = true
		Item(id).Put(tx, p)
		noticesItem(id).Put(tx, &next)
		auth.LogChange(tx, id, access.Detail{Change: access.TemplateSaved})
		return nil
	})
	return next, err
}

func copyNotices(ctx context.Context, tx *table.Tx, fromID, toID string) error {
	own, err := noticesItem(fromID).Get(ctx, tx)
	if own != nil {
		noticesItem(toID).Put(tx, &Notices{Templates: own.Templates})
	}
	return err
}
