package offer

import "testing"

func TestPayHasDecimalsOnlyIfTheSalaryHasAny(t *testing.T) {
	for salary, want := range map[float64]string{0: "", 61_500_000: "USD 61,500,000", 4200.5: "USD 4,200.50", 19.99: "USD 19.99"} {
		if got := (JobTerms{Salary: salary, Currency: "USD"}).Pay(); got != want {
			t.Errorf("%v is %q, want %q", salary, got, want)
		}
	}
}
