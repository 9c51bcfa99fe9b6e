package store

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/applicant"
	"jiwon/internal/bulk"
	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/platform/ident"
	"jiwon/internal/posting"
	"jiwon/internal/search"
)

// A partition takes 1,000 write units a second, and a deadline brings everyone to one
// posting at once. These numbers are part of the format: changing one moves items.
const (
	listShards    = 4
	termShards    = 2
	accessShards  = 2
	dueShards     = 32
	deadShards    = 4
	CounterShards = 16
)

// Every partition key is <family>#<company>#…, but for the due index and memberships.
func partition(parts ...string) string { return strings.Join(parts, "#") }

func shard(base, id string, shards uint32) string {
	return partition(base, strconv.Itoa(int(crc32.ChecksumIEEE([]byte(id))%shards)))
}

func shards(base string, n int) []string {
	all := make([]string, n)
	for i := range all {
		all[i] = partition(base, strconv.Itoa(i))
	}
	return all
}

func item[T any](kind, partition, sort string) Item[T] { return Item[T]{Key{partition, sort}, kind} }

func within[T any](partition, prefix string) Range[T] {
	return Range[T]{partitions: []string{partition}, prefix: prefix}
}

// Company is a company's settings.
func Company(id string) Item[company.Company] {
	return item[company.Company]("company", partition("company", id), "company")
}

// Consent is one version of a company's consent text.
func Consent(companyID string, version int) Item[company.Consent] {
	return item[company.Consent]("consent", partition("settings", companyID), "consent#"+strconv.Itoa(version))
}

// Templates is a company's own wordings.
func Templates(companyID string) Item[company.Templates] {
	return item[company.Templates]("templates", partition("settings", companyID), "templates")
}

// Webhooks is a company's endpoints.
func Webhooks(companyID string) Item[company.Webhooks] {
	return item[company.Webhooks]("webhooks", partition("settings", companyID), "webhooks")
}

// APIKey is a key, by the hash of its token.
func APIKey(companyID, id string) Item[company.Key] {
	return item[company.Key]("key", partition("staff", companyID), "key#"+id)
}

// APIKeys is a company's keys.
func APIKeys(companyID string) Range[company.Key] {
	return within[company.Key](partition("staff", companyID), "key#")
}

// Member is one of a company's people.
func Member(companyID, id string) Item[company.Member] {
	return item[company.Member]("member", partition("staff", companyID), "member#"+id)
}

// Members is a company's people.
func Members(companyID string) Range[company.Member] {
	return within[company.Member](partition("staff", companyID), "member#")
}

// Membership says that an address may sign in to a company.
func Membership(email, companyID string) Item[company.Membership] {
	return item[company.Membership]("membership", partition("address", ident.Hash(email)), companyID)
}

// Memberships is the companies that an address may sign in to.
func Memberships(email string) Range[company.Membership] {
	return within[company.Membership](partition("address", ident.Hash(email)), "")
}

// Link is a sign-in link that has not been used.
func Link(token company.Token) Item[company.Pass] {
	return item[company.Pass]("link", partition("staff", token.CompanyID()), "link#"+token.Hash())
}

// UsedLink is what is left of a sign-in link, so that opening it again can say what happened.
func UsedLink(token company.Token) Item[company.Pass] {
	return item[company.Pass]("used_link", partition("staff", token.CompanyID()), "used#"+token.Hash())
}

// Session is a member's time in the console.
func Session(token company.Token) Item[company.Pass] {
	return item[company.Pass]("session", partition("staff", token.CompanyID()), "session#"+token.Hash())
}

// Access is a line of the access log.
func Access(companyID, id string) Item[company.Access] {
	return item[company.Access]("access", shard(partition("access", companyID), id, accessShards), id)
}

// AccessLog is a company's access log, newest first.
func AccessLog(companyID string) Range[company.Access] {
	return Range[company.Access]{partitions: shards(partition("access", companyID), accessShards), descending: true}
}

// Posting is a posting. Its id names its company.
func Posting(id string) Item[posting.Posting] {
	return item[posting.Posting]("posting", partition("postings", posting.CompanyOf(id)), id)
}

// Postings is a company's postings, newest first.
func Postings(companyID string) Range[posting.Posting] {
	return within[posting.Posting](partition("postings", companyID), "").Reversed()
}

// Counter is one of the [CounterShards] shares of a posting's counts.
func Counter(postingID string, n int) Item[posting.Counts] {
	return item[posting.Counts]("counter", partition("counts", posting.CompanyOf(postingID), strconv.Itoa(n)), postingID)
}

// Applicant is an applicant, or its tombstone.
func Applicant(companyID, id string) Item[applicant.Applicant] {
	return item[applicant.Applicant]("applicant", partition("owner", companyID, id), "applicant")
}

// Note is the nth note on an applicant, from 0.
func Note(companyID, applicantID string, n int) Item[applicant.Note] {
	return item[applicant.Note]("note", partition("owner", companyID, applicantID), fmt.Sprintf("note#%04d", n))
}

// Effect is an effect's row.
func Effect(companyID, id string) Item[effect.Row] {
	return item[effect.Row]("effect", partition("owner", companyID, effect.Owner(id)), "effect#"+strings.TrimPrefix(id, effect.Owner(id)))
}

// Effects is an applicant's history, oldest first.
func Effects(companyID, applicantID string) Range[effect.Row] {
	return within[effect.Row](partition("owner", companyID, applicantID), "effect#")
}

// Summary is the part of an applicant's meta that lists show.
func Summary(postingID, id string) Item[search.Summary] {
	return item[search.Summary]("summary", shard(summaries(postingID), id, listShards), id)
}

// Summaries is a posting's applicants, newest first.
func Summaries(postingID string) Range[search.Summary] {
	return Range[search.Summary]{partitions: shards(summaries(postingID), listShards), descending: true}
}

func summaries(postingID string) string {
	return partition("summaries", posting.CompanyOf(postingID), postingID)
}

// Listing is an applicant's place in the list of all of a company's applicants.
func Listing(companyID, id string) Item[search.Pointer] {
	return item[search.Pointer]("pointer", shard(partition("list", companyID), id, listShards), id)
}

// Listings is a company's applicants, newest first.
func Listings(companyID string) Range[search.Pointer] {
	return Range[search.Pointer]{partitions: shards(partition("list", companyID), listShards), descending: true}
}

// Term is one thing that finds an applicant.
func Term(companyID string, term search.Term, id string) Item[search.Pointer] {
	return item[search.Pointer]("pointer", shard(terms(companyID, term), id, termShards), term.Text+" "+inverted(id))
}

// Terms is the terms that begin with a prefix, by their text and then newest first.
func Terms(companyID string, prefix search.Term) Range[search.Pointer] {
	return Range[search.Pointer]{partitions: shards(terms(companyID, prefix), termShards), prefix: prefix.Text}
}

func terms(companyID string, term search.Term) string {
	return partition("terms", companyID, string(term.Kind), term.Head())
}

// inverted makes ids sort the other way.
func inverted(id string) string { return strings.Map(func(r rune) rune { return '0' + 'Z' - r }, id) }

// Group is the applicants who share a match key.
func Group(companyID, matchKey string) Item[applicant.Group] {
	return item[applicant.Group]("group", partition("group", companyID, matchKey), matchKey)
}

// Upload is a file on its way in.
func Upload(companyID, id string) Item[applicant.Upload] {
	return item[applicant.Upload]("upload", partition("upload", companyID, id), "upload")
}

// Move is a bulk move.
func Move(companyID, id string) Item[bulk.Move] {
	return item[bulk.Move]("move", partition("bulk", companyID, id), "move")
}

// Selection is who a move takes.
func Selection(companyID, moveID string) Item[bulk.Selection] {
	return item[bulk.Selection]("selection", partition("bulk", companyID, moveID), "selection")
}

// LatestMove is a posting's latest move with notices.
func LatestMove(postingID string) Item[bulk.LatestMove] {
	return item[bulk.LatestMove]("latest_move", partition("bulk", posting.CompanyOf(postingID), postingID), "latest_move")
}

// Import is an import.
func Import(companyID, id string) Item[bulk.Import] {
	return item[bulk.Import]("import", partition("bulk", companyID, id), "import")
}

// Report says how an import's file was understood.
func Report(companyID, importID string) Item[bulk.Report] {
	return item[bulk.Report]("report", partition("bulk", companyID, importID), "report")
}

// Export is an export.
func Export(companyID, id string) Item[bulk.Export] {
	return item[bulk.Export]("export", partition("bulk", companyID, id), "export")
}

// Request is what was done for an Idempotency-Key within a scope, such as a route.
func Request(companyID, scope, key string) Item[KeyedRequest] {
	return item[KeyedRequest]("request", partition("request", companyID, ident.Hash(scope, key)), "request")
}

// Allowance is the messages of one kind that recently went to one recipient.
func Allowance(companyID string, kind effect.Kind, recipient string) Item[RecentSends] {
	return item[RecentSends]("allowance", partition("allowance", companyID, ident.Hash(companyID, string(kind), recipient)), "allowance")
}

// The parts of the index of dead letters, in its order.
const replaying, retried, needsPerson = "again#", "auto#", "person#"

// effectAttributes is what the relay reads from the stream, and a row's keys in the
// two sparse indexes.
func effectAttributes(row *effect.Row) attributes {
	a := attributes{"state": text(string(row.State))}
	if row.State == effect.Pending {
		a["queue"], a["round"] = text(string(row.Queue)), number(int64(row.Round))
	}
	if !row.Due.IsZero() {
		a["due_pk"], a["due_sk"] = text(shard("due", row.ID, dueShards)), text(dueTime(row.Due)+"#"+row.ID)
	}
	if row.State == effect.Dead || row.Replaying() {
		who := retried
		if row.NeedsPerson() {
			who = needsPerson
		} else if row.Replaying() {
			who = replaying
		}
		a["dead_pk"], a["dead_sk"] = text(shard(partition("dead", row.Event.CompanyID), row.ID, deadShards)), text(who+row.ID)
	}
	if row.Kind.Spec().Message && !row.Finished() {
		a["unsent"] = text(row.Event.PostingID)
	}
	return a
}

// MessageFor names the round of the effect whose row has that key.
func MessageFor(key Key, round int) effect.Message {
	return effect.Message{CompanyID: key.CompanyID(), ID: key.Owner() + strings.TrimPrefix(key.Sort, "effect#"), Round: round}
}

func dueTime(t time.Time) string { return t.UTC().Format("20060102T150405") }

// Due is every company's effects that the sweep should look at by a time, oldest first.
func Due(by time.Time) Range[effect.Row] {
	return Range[effect.Row]{index: "due", partitions: shards("due", dueShards), limit: dueTime(by) + afterAll}
}

// DeadLetters is a company's dead letters, those that need a person first.
func DeadLetters(companyID string) Range[effect.Row] {
	dead := Failures(companyID)
	dead.floor = retried
	return dead
}

// Failures is [DeadLetters], and then those that are being replayed.
func Failures(companyID string) Range[effect.Row] {
	return Range[effect.Row]{index: "dead", partitions: shards(partition("dead", companyID), deadShards), descending: true}
}

// Unsent is the unfinished messages to a posting's applicants. A row can be in both.
func Unsent(postingID string) []Range[effect.Row] {
	dead := DeadLetters(posting.CompanyOf(postingID))
	dead.unsent = postingID
	return []Range[effect.Row]{dead, {index: "due", partitions: shards("due", dueShards), unsent: postingID}}
}
