package stacktest

import (
	"errors"
	"fmt"
	"maps"
	"net/url"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/application"
	"jiwon/internal/platform/ident"
)

// J is a JSON object.
type J = map[string]any

// Must fails the test on an error.
func (c Company) Must(err error) {
	c.T.Helper()
	if err != nil {
		c.T.Fatal(err)
	}
}

// Keyed returns the company sending an Idempotency-Key.
func (c Company) Keyed(key string) Company {
	c.Client.IdempotencyKey = key
	return c
}

// Do sends a request that must succeed. in and out may be nil.
func (c Company) Do(route string, in, out any) {
	c.T.Helper()
	if _, err := c.Client.Do(c.T.Context(), route, in, out); err != nil {
		c.T.Fatalf("%s: %v", route, err)
	}
}

// Refused sends a request that must be answered with that status.
func (c Company) Refused(status int, route string, in any) api.Problem {
	c.T.Helper()
	got, err := c.Client.Do(c.T.Context(), route, in, nil)
	problem, ok := errors.AsType[*api.Problem](err)
	if !ok || got != status {
		c.T.Fatalf("%s: got %d (%v), want %d", route, got, err, status)
	}
	return *problem
}

// Create sends a request that must succeed, and returns the id in its answer.
func (c Company) Create(route string, in any) string {
	c.T.Helper()
	var created api.Created
	c.Do(route, in, &created)
	return created.ID
}

// With returns an object with more fields.
func With(base J, more ...J) J {
	merged := maps.Clone(base)
	for _, fields := range more {
		maps.Copy(merged, fields)
	}
	return merged
}

// NewPosting creates a posting. Unless the fields say otherwise, it mails its followers at once.
func (c Company) NewPosting(fields ...J) string {
	c.T.Helper()
	return c.Create("POST /v1/postings", With(J{"title": "백엔드 개발자", "digest": "off"}, fields...))
}

// Posting gets a posting.
func (c Company) Posting(id string) (p staff.Posting) {
	c.T.Helper()
	c.Do("GET /v1/postings/"+id, nil, &p)
	return p
}

// Surnames in proportion: each stands for 2% of Koreans, after the 2015 census.
var (
	surnames  = []rune("김김김김김김김김김김김이이이이이이이박박박박최최정정강조윤장임한오서신권황안송전홍유고문양손배백허남")
	syllables = []rune("민서지현준우영수은진하윤재성예도연호승유")
)

// Person is the nth invented person. No two share an email or a phone.
func Person(n int) J {
	name := []rune{surnames[n*7%len(surnames)], syllables[n/3%len(syllables)], syllables[(n/50+n*13)%len(syllables)]}
	return J{"name": string(name), "email": Email(n), "phone": fmt.Sprintf("010-%04d-%04d", 2000+n/10000, n%10000)}
}

// Email is the nth person's address.
func Email(n int) string { return fmt.Sprintf("%c%d@example.com", 'a'+n%26, n) }

// Application is the body with which the nth person applies.
func Application(postingID string, n int, fields ...J) J {
	return With(With(Person(n), J{"posting_id": postingID, "consent": true}), fields...)
}

// Apply applies as the nth person, without a key.
func (c Company) Apply(postingID string, n int, fields ...J) string {
	c.T.Helper()
	return c.ApplyAs(postingID, n, fields...).ApplicantID
}

// People is count people from the nth on.
func People(n, count int) (people []J) {
	for i := range count {
		people = append(people, Person(n+i))
	}
	return people
}

// Register registers count people from the nth on.
func (c Company) Register(postingID string, n, count int, fields ...J) (ids []string) {
	c.T.Helper()
	for done := 0; done < count; done += 100 {
		var out struct{ IDs []string }
		c.Keyed(ident.Short()).Do("POST /v1/registrations", With(J{
			"posting_id": postingID, "applicants": People(n+done, min(100, count-done)),
		}, fields...), &out)
		ids = append(ids, out.IDs...)
	}
	return ids
}

// Upload sends a file.
func (c Company) Upload(postingID string, kind application.FileKind, filename string, data []byte) string {
	c.T.Helper()
	id, err := c.Client.Upload(c.T.Context(), postingID, kind, filename, data)
	c.Must(err)
	return id
}

// Applicant gets an applicant.
func (c Company) Applicant(id string) (a staff.Applicant) {
	c.T.Helper()
	c.Do("GET /v1/applicants/"+id, nil, &a)
	return a
}

// Find returns every page of a search. Its parameters come as names and values in turn.
func (c Company) Find(parameters ...string) []staff.Summary {
	c.T.Helper()
	found, err := client.List[staff.Summary](c.T.Context(), c.Client, "/v1/applicants", queryOf(parameters), 0)
	c.Must(err)
	return found
}

// Page is [Company.Find] for one page, with its counts.
func (c Company) Page(parameters ...string) (page staff.ListSummary) {
	c.T.Helper()
	c.Do("GET /v1/applicants?"+queryOf(parameters).Encode(), nil, &page)
	return page
}

func queryOf(parameters []string) url.Values {
	query := url.Values{}
	for i := 0; i < len(parameters); i += 2 {
		query.Add(parameters[i], parameters[i+1])
	}
	return query
}

// DeadLetters returns every dead letter.
func (c Company) DeadLetters() []staff.Effect {
	c.T.Helper()
	letters, err := client.List[staff.Effect](c.T.Context(), c.Client, "/v1/dead-letters", nil, 0)
	c.Must(err)
	return letters
}

// Sheet is a CSV file of the first count people.
func Sheet(count int) []byte {
	file := []byte("name,email,phone\n")
	for _, person := range People(0, count) {
		file = fmt.Appendf(file, "%s,%s,%s\n", person["name"], person["email"], person["phone"])
	}
	return file
}
