// Package usererrtest helps tests to compare user errors.
package usererrtest

import (
	"strings"

	"jiwon/internal/platform/usererr"
)

// Codes returns a user error's code, or each bad field's location and code. It is empty for nil.
func Codes(err error) string {
	refused := usererr.As(err)
	switch {
	case err == nil:
		return ""
	case refused == nil:
		return err.Error()
	case len(refused.Fields) == 0:
		return refused.Reason.Code
	}
	var all []string
	for _, f := range refused.Fields {
		all = append(all, f.Location+" "+f.Message.Code)
	}
	return strings.Join(all, ", ")
}
