package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"jiwon/internal/front/gateway"
	"jiwon/internal/front/web/markdown"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/telemetry"
)

//go:embed templates assets
var shared embed.FS

func number(n int) string { return humanize.Comma(int64(n)) }

func parse(language string, own fs.FS) (*template.Template, error) {
	set := template.New("").Funcs(fieldFuncs).Funcs(template.FuncMap{
		// t gives plain text, which is then escaped like any other.
		"t": func(wording string, blanks ...any) string {
			for i, blank := range blanks {
				if n, isCount := blank.(int); isCount {
					blanks[i] = number(n)
				}
			}
			return phrase.New(wording, blanks...).In(language)
		},
		"number": number,
		// A half is rounded up, as in a spreadsheet.
		"score": func(score float64) string { return fmt.Sprintf("%.2f", math.Round(score*100+1e-7)/100) },
		"signed": func(offset float64) string {
			return strings.NewReplacer("-", "−", "+0.00", "0.00").Replace(fmt.Sprintf("%+.2f", offset))
		},
		"fieldPlaceholder": company.FieldPlaceholder,
		"say":              func(p phrase.Phrase) string { return p.In(language) },
		"list":             func(items ...any) []any { return items },
		"has":              slices.Contains[[]string],
		"join":             strings.Join,
		"trimPrefix":       strings.TrimPrefix,
		"pathEscape":       url.PathEscape,
		"initial":          func(name string) string { return fmt.Sprintf("%.1s", name) },
		"webAddress":       application.IsWebAddress,
		"markdown":         markdown.HTML,
		"recommendations":  func() []application.Recommendation { return application.Recommendations },
		"answerLine":       application.Line,
		"slotValue":        SlotValue,
		"placeholders": func() string {
			if language == phrase.Korean {
				return company.KoreanPlaceholders
			}
			return company.Placeholders
		},
	})
	for _, embedded := range []fs.FS{shared, own} {
		if _, err := set.ParseFS(embedded, "templates/*.html"); err != nil {
			return nil, fmt.Errorf("parse the templates: %w", err)
		}
	}
	return set, nil
}

// page is the data of a page's template, and then of the layout.
type page struct {
	*Visit
	Name, Title string
	Data        any
	Status      int
	Version     string        // of the assets
	Content     template.HTML // for the layout
}

// Show replies with a template inside the site's layout. The template runs first, so that
// the layout can list the problems that no field has shown.
func (v *Visit) Show(name, title string, data any) error {
	set, err := v.site.templates[v.Language]()
	if err != nil {
		return err
	}
	assets, err := v.site.assets()
	if err != nil {
		return err
	}
	p := page{Visit: v, Name: name, Title: title, Data: data, Status: v.status, Version: assets.version}
	var content, whole strings.Builder
	if err := set.ExecuteTemplate(&content, name, p); err != nil {
		return fmt.Errorf("render %s: %w", name, err)
	}
	p.Content = template.HTML(content.String())
	if err := set.ExecuteTemplate(&whole, "layout", p); err != nil {
		return fmt.Errorf("render the layout of %s: %w", name, err)
	}
	v.Write("text/html", whole.String())
	return nil
}

// AllowStyle lets the page hold a style element with exactly this text.
func (v *Visit) AllowStyle(css template.CSS) {
	sum, header := sha256.Sum256([]byte(css)), v.w.Header()
	const policy, styles = "Content-Security-Policy", "style-src 'self'"
	header.Set(policy, strings.Replace(header.Get(policy), styles, styles+" 'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'", 1))
}

// Write sends only valid UTF-8, whatever a form held: the gateway takes any other reply for binary.
func (v *Visit) Write(mediaType, body string) {
	v.w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	v.w.WriteHeader(v.status)
	if _, err := io.WriteString(v.w, strings.ToValidUTF8(body, "\uFFFD")); err != nil {
		telemetry.Log(v.Context()).Error("a page was not written", "error", err)
	}
}

func (v *Visit) fail(err error) {
	v.Refuse(err)
	title, problems := v.Alert, v.Problems()
	v.Alert = ""
	if err := v.Show("error", title, problems); err != nil {
		status, reason := gateway.Explain(v.Context(), err)
		http.Error(v.w, v.Say(reason), status)
	}
}
