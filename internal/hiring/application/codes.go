package application

import (
	"crypto/rand"
	"encoding/base32"
	"strings"

	"github.com/oklog/ulid/v2"
	"golang.org/x/text/width"
)

// Codes are an applicant's two short identifiers. Neither reveals the other, or the id.
type Codes struct {
	Number    string `json:"number,omitempty"`     // the reference number that the applicant quotes
	BlindCode string `json:"blind_code,omitempty"` // replaces the name for a blind posting's reviewers
}

const CodeLength = 6

// NewCode returns a random code, without the letters that are mistaken for digits.
func NewCode() string {
	var random [5]byte
	_, _ = rand.Read(random[:]) // it never fails
	return base32.NewEncoding(ulid.Encoding).EncodeToString(random[:])[:CodeLength]
}

// NormalCode returns a typed code as it is stored. It restores the leading zeros that a spreadsheet drops from a code of digits.
func NormalCode(typed string) string {
	code := strings.ToUpper(strings.TrimSpace(width.Fold.String(typed)))
	if len(code) >= CodeLength-2 && len(code) < CodeLength && strings.Trim(code, "0123456789") == "" {
		return strings.Repeat("0", CodeLength-len(code)) + code
	}
	return code
}
