// Package brand is how a company looks to applicants: its colour, its introduction, its logo and its cover.
package brand

import (
	"cmp"
	"context"
	"reflect"
	"regexp"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Brand is a company's look. Its zero value is the default look.
type Brand struct {
	Colour       string  `json:"colour,omitempty"`       // #rrggbb
	Introduction string  `json:"introduction,omitempty"` // Markdown
	Logo         Picture `json:"logo,omitzero"`
	Cover        Picture `json:"cover,omitzero"`
	Edits        int     `json:"edits,omitempty"`
}

// Version rises with every change that staff make.
func (b *Brand) Version() int { return b.Edits + 1 }

var Type = &table.Type[Brand]{Name: "brand", Hot: true}

func Item(companyID string) table.Item[Brand] {
	return Type.At(company.SettingsPartition(companyID), "brand")
}

// LogoPage is the path that leads to a company's logo for as long as it has one, for mail.
func LogoPage(companyID string) string { return "/careers/" + companyID + "/logo.jpg" }

// Look is a brand with short-lived links to its pictures, which are empty without any.
type Look struct {
	Brand
	LogoURL, CoverURL string
}

// Read returns a company's look, which is public.
func Read(ctx context.Context, auth access.Authorized, companyID string) (look Look, err error) {
	look.Brand, err = table.Or(Item(companyID).Get(ctx, auth.DB))
	if key := look.Logo.Shown.Object; key != "" {
		look.LogoURL, err = auth.Bucket.Link(ctx, key)
	}
	if key := look.Cover.Shown.Object; key != "" && err == nil {
		look.CoverURL, err = auth.Bucket.Link(ctx, key)
	}
	return look, err
}

// Get returns the look of the actor's company.
func Get(ctx context.Context, actor access.Actor) (Look, error) {
	auth, err := actor.May(access.ReadSettings, "")
	if err != nil {
		return Look{}, err
	}
	return Read(ctx, auth, auth.CompanyID)
}

// Edit is a change to a brand. A nil field is left as it is, and an empty one is removed.
type Edit struct {
	Version              int // that the editor saw; 0 skips the check
	Colour, Introduction *string
	Logo, Cover          *string // uploads' ids
}

// Update changes the brand. A new picture is shown once it has been accepted.
func Update(ctx context.Context, actor access.Actor, edit Edit) (Look, error) {
	auth, err := actor.May(access.EditSettings, "")
	if err != nil {
		return Look{}, err
	}
	taker := &files.Taker{Bucket: auth.Bucket}
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		before, err := table.Or(Item(auth.CompanyID).Get(ctx, tx))
		if err != nil {
			return err
		}
		if cmp.Or(edit.Version, before.Version()) != before.Version() {
			return company.ErrStale
		}
		var problems usererr.Fields
		next := before
		next.Colour, err = normalColour(normal.Given(edit.Colour, before.Colour))
		problems.Check("colour", err)
		next.Introduction, err = normal.Paragraphs(normal.Given(edit.Introduction, before.Introduction), 5000)
		problems.Check("introduction", err)
		for i, id := range []*string{edit.Logo, edit.Cover} {
			kind := Kinds[i]
			if err := problems.Note(string(kind), next.Picture(kind).set(ctx, tx, taker, auth.CompanyID, kind, id)); err != nil {
				return err
			}
		}
		if err := problems.Err(); err != nil || reflect.DeepEqual(next, before) {
			return err
		}
		next.Edits++
		auth.LogChange(tx, "", access.Detail{Change: access.BrandChanged})
		Item(auth.CompanyID).Put(tx, &next)
		rows := Edited.Raise(tx, auth.Follows, Edited.Event(auth.CompanyID, "", tx.Now()), Change{&before, &next})
		return files.ClaimFor(ctx, tx, Publish, rows)
	})
	if err != nil {
		return Look{}, err
	}
	return Read(ctx, auth, auth.CompanyID)
}

var hexColour = regexp.MustCompile(`^#?([0-9a-f]{3}|[0-9a-f]{6})$`)

func normalColour(given string) (string, error) {
	given = strings.ToLower(strings.TrimSpace(given))
	switch digits := strings.TrimPrefix(given, "#"); {
	case given == "":
		return "", nil
	case !hexColour.MatchString(given):
		return "", usererr.Invalid("not_a_colour", "Enter a colour such as %s.", "#0b6e4f")
	case len(digits) == 3:
		return string([]byte{'#', digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]}), nil
	default:
		return "#" + digits, nil
	}
}

var Kinds = []application.FileKind{application.Logo, application.Cover}
