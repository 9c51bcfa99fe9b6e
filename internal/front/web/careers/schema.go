package careers

import (
	"cmp"
	"html"
	"strings"
	"time"
)

type thing = map[string]any

// jobPosting describes a posting to search engines, in the words of schema.org.
func jobPosting(o opening, address string) thing {
	c := o.Board.Company
	described := thing{
		"@context": "https://schema.org", "@type": "JobPosting", "url": address, "title": o.Title, "directApply": true,
		// They read the description as HTML.
		"description":        strings.ReplaceAll(html.EscapeString(cmp.Or(o.Description, o.Title)), "\n", "<br>"),
		"datePosted":         o.CreatedAt.In(c.Zone()).Format(time.DateOnly),
		"identifier":         thing{"@type": "PropertyValue", "name": c.Name, "value": o.ID},
		"hiringOrganization": thing{"@type": "Organization", "name": c.Name},
	}
	place := thing{"@type": "PostalAddress", "addressCountry": c.Region}
	if o.Location != "" {
		place["addressLocality"] = o.Location
	}
	described["jobLocation"] = thing{"@type": "Place", "address": place}
	if !o.ClosesAt.IsZero() {
		described["validThrough"] = o.ClosesAt.In(c.Zone()).Format(time.RFC3339)
	}
	return described
}
