package application

import (
	"crypto/rand"
	"encoding/base32"

	"github.com/oklog/ulid/v2"
)

// Codes are an applicant's two short names. Neither says anything of the other, or of the id.
type Codes struct {
	Number    string `json:"number,omitempty"`     // that they are given, and quote
	BlindCode string `json:"blind_code,omitempty"` // that a blind posting's reviewers know them by
}

// CodeLength is that of each.
const CodeLength = 6

// NewCode returns a random one, without the letters that are mistaken for digits.
func NewCode() string {
	var random [5]byte
	_, _ = rand.Read(random[:]) // it never fails
	return base32.NewEncoding(ulid.Encoding).EncodeToString(random[:])[:CodeLength]
}
