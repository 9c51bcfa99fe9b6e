package careers

import (
	"cmp"
	"encoding/xml"
	"html"
	"strings"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/front/web/markdown"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// card is the metadata for link previews and search engines.
type card struct {
	Title, Description, URL string
	Logo, Cover             string // permanent URLs, or empty
	Listed                  bool   // search engines may list it
}

// cardOf takes a path below the company's page, and uses the first description that is not empty.
func cardOf(v *web.Visit, board intake.Board, path, title string, descriptions ...string) *card {
	home := v.Absolute(root + "/" + board.Company.ID)
	description := phrase.Excerpt(strings.Join(strings.Fields(cmp.Or(descriptions...)), " "))
	c := &card{Title: title, Description: description, URL: home + path, Listed: true}
	// Messengers cache pictures. The revision makes them fetch a new one.
	if board.Look.LogoURL != "" {
		c.Logo = home + "/logo.jpg?v=" + board.Look.Logo.Shown.Revision()
	}
	if board.Look.CoverURL != "" {
		c.Cover = home + "/cover.jpg?v=" + board.Look.Cover.Shown.Revision()
	}
	return c
}

// picture gives the logo and the cover a permanent URL. It redirects, since the gateway passes no binary reply.
func (h pages) picture(v *web.Visit) error {
	board, err := intake.GetCompany(v.Context(), h.public, v.Path("company"))
	link := map[string]string{"logo.jpg": board.Look.LogoURL, "cover.jpg": board.Look.CoverURL}[v.Path("posting")]
	if link == "" {
		return cmp.Or(err, web.ErrNoPage)
	}
	return v.Leave(link)
}

func (h pages) sitemap(v *web.Visit) error {
	board, err := intake.GetBoard(v.Context(), h.public, v.Path("company"))
	if err != nil {
		return err
	}
	type page struct {
		Address string `xml:"loc"`
	}
	home := v.Absolute(root + "/" + board.Company.ID)
	sitemap := struct {
		XMLName xml.Name `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 urlset"`
		Pages   []page   `xml:"url"`
	}{Pages: []page{{home}}}
	for _, p := range board.Postings {
		sitemap.Pages = append(sitemap.Pages, page{home + "/" + p.ID})
	}
	body, err := xml.Marshal(sitemap)
	if err == nil {
		v.Write("application/xml", xml.Header+string(body))
	}
	return err
}

type thing = map[string]any

var employmentTypes = map[posting.Employment]string{
	"full_time": "FULL_TIME", "part_time": "PART_TIME", "contract": "CONTRACTOR",
	"internship": "INTERN", "temporary": "TEMPORARY",
}

// jobPosting describes a posting to search engines, in the words of schema.org.
func jobPosting(o opening, shared *card) (thing, error) {
	c, posted := o.Board.Company, o.CreatedAt
	if o.OpensAt.After(posted) {
		posted = o.OpensAt
	}
	employer, place := thing{"@type": "Organization", "name": c.Name}, thing{"@type": "PostalAddress", "addressCountry": c.Region}
	described := thing{
		"@context": "https://schema.org", "@type": "JobPosting", "url": shared.URL, "title": o.Title, "directApply": true,
		// Search engines read the description as HTML.
		"description":        strings.ReplaceAll(html.EscapeString(cmp.Or(o.Description, o.Title)), "\n", "<br>"),
		"datePosted":         posted.In(c.Zone()).Format(time.DateOnly),
		"identifier":         thing{"@type": "PropertyValue", "name": c.Name, "value": o.ID},
		"hiringOrganization": employer, "jobLocation": thing{"@type": "Place", "address": place},
	}
	if shared.Logo != "" {
		employer["logo"] = shared.Logo
	}
	workplace := o.Workplace()
	if workplace.Town != "" {
		place["addressLocality"] = workplace.Town
	} else if workplace.Remote {
		delete(described, "jobLocation")
	}
	if workplace.Remote {
		described["jobLocationType"], described["applicantLocationRequirements"] = "TELECOMMUTE", countriesOf(workplace, c.Region)
	}
	if o.Employment != "" {
		described["employmentType"] = employmentTypes[o.Employment]
	}
	if !o.ClosesAt.IsZero() {
		described["validThrough"] = o.ClosesAt.In(c.Zone()).Format(time.RFC3339)
	}
	var err error
	if o.Markdown && o.Description != "" {
		described["description"], err = markdown.HTML(o.Description)
	}
	return described, err
}

// countriesOf says where someone may work remotely: in the company's country, unless the posting names others.
func countriesOf(w posting.Workplace, own string) any {
	country := func(code string) thing { return thing{"@type": "Country", "name": code} }
	if len(w.Countries) <= 1 {
		return country(cmp.Or(append(w.Countries, own)...))
	}
	var all []thing
	for _, code := range w.Countries {
		all = append(all, country(code))
	}
	return all
}
