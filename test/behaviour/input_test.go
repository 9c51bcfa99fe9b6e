package behaviour

import (
	"net/http"
	"testing"

	"jiwon/internal/front/api"
	"jiwon/internal/local/stacktest"
)

// storedContact applies with an email or a phone as given, and returns it as it was
// stored, or the error.
func storedContact(s *stacktest.Stack, p, field, given string) string {
	var created api.Created
	if _, err := s.Client.Do(s.T.Context(), apply, stacktest.Application(p, 0, J{field: given}), &created); err != nil {
		return err.Error()
	}
	s.Settle()
	a := s.Applicant(created.ID)
	return map[string]string{"email": a.Email, "phone": a.Phone}[field]
}

func TestPhoneFromAbroadIsStoredAsItsOwnerMeantIt(t *testing.T) {
	s, p := setup(t)
	for given, want := range map[string]string{
		"0081 90 2345 6789":   "+819023456789",
		"00819023456789":      "+819023456789",
		"001 81 90 2345 6789": "+819023456789",
		"008 1 902 345 6789":  "+19023456789",
		"0082 10 0000 1001":   "+821000001001",
		"0044 20 7946 0958":   "+442079460958",
		"+52 1 55 1234 5678":  "+525512345678",
	} {
		equal(t, given, storedContact(s, p, "phone", given), want)
	}
}

func TestNameWithNothingVisibleIsRefused(t *testing.T) {
	s, p := setup(t)
	for _, name := range []string{"\uffa0", "\u115f\u1160", "\u1160 \u200d\u2800", "\uffa0-"} {
		problem := s.Refused(http.StatusUnprocessableEntity, apply, stacktest.Application(p, 0, J{"name": name}))
		equal(t, "fields", len(problem.Errors), 1)
		contains(t, locations(problem)[0], "name")
	}
}

func TestTypographicApostropheInAnEmailBecomesAPlainOne(t *testing.T) {
	s, p := setup(t)
	for _, given := range []string{"o’neil@example.com", "O‘Neil@example.com", "oʼneil@example.com"} {
		equal(t, given, storedContact(s, p, "email", given), "o'neil@example.com")
	}
}
