package send

import (
	"cmp"
	_ "embed"
	"html/template"
	"regexp"
	"strings"
	"sync"

	"jiwon/internal/hiring/company/brand"
)

//go:embed letter.html
var letterHTML string

var letterPage = sync.OnceValue(func() *template.Template { return template.Must(template.New("letter").Parse(letterHTML)) })

// webAddress leaves out the punctuation that ends a sentence.
var webAddress = regexp.MustCompile(`https?://[!#-;=?-~]*[\w/#=-]`)

// piece is a stretch of a line.
type piece struct {
	Text   string
	IsLink bool
}

// html is a letter's text under the company's logo and colour. It adds no word, and nothing that tells when it is read.
func (p Post) html(l Letter, look brand.Brand) (string, error) {
	page := struct {
		Title, Company, Colour, Logo string
		Lines                        [][]piece
	}{Title: l.Subject, Company: l.Company.Name, Colour: cmp.Or(look.Colour, "#2f4bd8")}
	if look.Logo.Shown.Object != "" {
		page.Logo = p.BaseURL + brand.LogoPage(l.Company.ID)
	}
	for line := range strings.SplitSeq(l.Body, "\n") {
		var pieces []piece
		rest := 0
		for _, at := range webAddress.FindAllStringIndex(line, -1) {
			pieces, rest = append(pieces, piece{line[rest:at[0]], false}, piece{line[at[0]:at[1]], true}), at[1]
		}
		page.Lines = append(page.Lines, append(pieces, piece{line[rest:], false}))
	}
	var out strings.Builder
	err := letterPage().Execute(&out, page)
	return out.String(), err
}
