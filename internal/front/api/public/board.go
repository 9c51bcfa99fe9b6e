package public

import (
	"context"
	"slices"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/gateway"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/page"
)

type board struct {
	Name           string    `json:"name"`
	Colour         string    `json:"colour,omitempty"`
	Introduction   string    `json:"introduction,omitempty" doc:"Markdown."`
	LogoURL        string    `json:"logo_url,omitempty"`
	CoverURL       string    `json:"cover_url,omitempty"`
	ConsentText    string    `json:"consent_text" doc:"If the postings' periods differ, it states each."`
	ConsentVersion int       `json:"consent_version"`
	PoolDays       int       `json:"talent_pool_days,omitempty" doc:"If set, a form may ask apart, and unticked, for consent to being kept so long for other postings."`
	Items          []opening `json:"items"`
	NextCursor     string    `json:"next_cursor,omitempty" doc:"Only if the postings would pass 5 MB."`
}

type opening struct {
	ID          string             `json:"id"`
	URL         string             `json:"url" doc:"Of its careers page."`
	Title       string             `json:"title"`
	Description string             `json:"description"`
	Format      posting.Format     `json:"description_format" enum:"markdown,text"`
	Team        string             `json:"team,omitempty"`
	Location    string             `json:"location,omitempty"`
	Remote      bool               `json:"remote" doc:"The posting or its location says that the work can be done fully remote."`
	Employment  posting.Employment `json:"employment_type,omitempty"`
	Language    string             `json:"language"`
	Fields      posting.Fields     `json:"fields"`
	Questions   []posting.Question `json:"questions"`
	ClosesAt    time.Time          `json:"closes_at,omitzero"`
	ConsentText string             `json:"consent_text" doc:"With this posting's period."`
}

type boardInput struct {
	CompanyID string `path:"company_id"`
	Cursor    string `query:"cursor" doc:"The next_cursor of the page before."`
	intake.BoardFilter
}

func getBoard(ctx context.Context, in *boardInput) (*api.Reply[board], error) {
	b, err := intake.GetBoard(ctx, api.Actor(ctx), in.CompanyID)
	if err != nil {
		return nil, err
	}
	if in.Cursor != "" && hiring.CompanyOf(in.Cursor) != b.Company.ID {
		return nil, page.ErrCursor
	}
	home := gateway.Base(ctx).String() + "/careers/" + b.Company.ID
	shown := board{
		Name: b.Company.Name, Colour: b.Look.Colour, Introduction: b.Look.Introduction,
		ConsentText: b.ConsentText(), PoolDays: b.Company.PoolDays, ConsentVersion: b.Consent.Version,
	}
	if b.Look.LogoURL != "" {
		shown.LogoURL = home + "/logo.jpg"
	}
	if b.Look.CoverURL != "" {
		shown.CoverURL = home + "/cover.jpg"
	}
	// The newest postings come first, and a cursor is the id of the last posting shown.
	rest := slices.DeleteFunc(in.Apply(b.Postings), func(p *posting.Posting) bool { return in.Cursor != "" && p.ID >= in.Cursor })
	shown.Items = api.Map(rest, func(p *posting.Posting) opening {
		return opening{
			p.ID, home + "/" + p.ID, p.Title, p.Description, p.Format(),
			p.Team, p.Location, p.Workplace().Remote, p.Employment, p.Language,
			p.Fields.Spelled(), append([]posting.Question{}, p.Questions...), p.ClosesAt, b.Consent.For(p.Retention),
		}
	})
	if fit := page.Fit(shown.Items); fit < len(shown.Items) {
		shown.Items, shown.NextCursor = shown.Items[:fit], shown.Items[fit-1].ID
	}
	return &api.Reply[board]{Body: shown}, nil
}
