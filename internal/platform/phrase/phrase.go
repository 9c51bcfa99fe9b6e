// Package phrase holds text meant for people, so that it can be made in one
// place and shown later in Korean or English.
//
// The English wording is the key. The files in ko/ map it to Korean, and a test
// fails when a phrase in the source has no entry there.
package phrase

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"sync"
)

const (
	Korean  = "ko"
	English = "en"
)

// Other is the language that is not this one.
func Other(language string) string {
	if language == Korean {
		return English
	}
	return Korean
}

// Phrase is a sentence whose blanks (%s) are filled in when it is shown.
type Phrase struct {
	Format string   `json:"format"`
	Args   []string `json:"args,omitempty"`
	Code   string   `json:"code,omitempty"`   // names its meaning for programs, whatever its wording
	Detail string   `json:"detail,omitempty"` // someone else's code for it, such as a provider's
}

// New makes a phrase. The wording must be a literal, and its only verb is %s.
func New(wording string, blanks ...any) Phrase {
	p := Phrase{Format: wording}
	for _, blank := range blanks {
		p.Args = append(p.Args, fmt.Sprint(blank))
	}
	return p
}

// Coded makes a phrase that programs can tell by its code.
func Coded(code, wording string, blanks ...any) Phrase {
	p := New(wording, blanks...)
	p.Code = code
	return p
}

// String gives the phrase in English, with its detail.
func (p Phrase) String() string {
	if p.Detail != "" {
		return p.In(English) + " (" + p.Detail + ")"
	}
	return p.In(English)
}

// Excerpt returns as much of a user's text as a message should quote.
func Excerpt(text string) string {
	const longest = 100 // characters
	if short := fmt.Sprintf("%.*s", longest, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}

// In gives the phrase in a language. A stored wording that has no translation stays English.
func (p Phrase) In(language string) string {
	format := p.Format
	if language == Korean {
		if translated, ok := korean()[format]; ok {
			format = translated
		}
	}
	if len(p.Args) == 0 {
		return format
	}
	args := make([]any, len(p.Args))
	for i, arg := range p.Args {
		args[i] = arg
	}
	return fmt.Sprintf(format, args...)
}

//go:embed ko/*.json
var catalogs embed.FS

var korean = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	err := fs.WalkDir(catalogs, "ko", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := catalogs.ReadFile(name)
		if err != nil {
			return err
		}
		return json.Unmarshal(data, &all)
	})
	if err != nil {
		panic(fmt.Errorf("read the embedded Korean catalogs: %w", err))
	}
	return all
})
