package roster

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/formats/archive"
	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// candidate is a row as it was typed.
type candidate struct {
	row         int
	name, email string
	skipped     bool
	marked      bool // its résumé's cell has something, such as O, that is no file's name
}

// claim is a row that an entry seems to go with.
type claim struct {
	clue
	*candidate
	question string
}

// pairing finds the row of each file in a ZIP. It is given every row, even skipped rows, so that nobody gets a
// namesake's file.
type pairing struct {
	clues
	entries        []archive.Entry
	decided        map[string]bool // see [spreadsheet.Choices]
	named, guessed map[int][]claim // by entry: through a cell, and through an email or a name
	missing        []spreadsheet.Unmatched
	marks          []spreadsheet.Unmatched // cells such as O, reported as missing only if other rows name their files
	hasColumn      bool                    // some row names its résumé
}

// maxClaims is per entry. Two are enough to make it ambiguous.
const maxClaims = 8

func newPairing(entries []archive.Entry, decided map[string]bool) *pairing {
	return &pairing{clues: cluesIn(entries), entries: entries, decided: decided, named: map[int][]claim{}, guessed: map[int][]claim{}}
}

func addClaims(claims map[int][]claim, clues []clue, who *candidate, question string) {
	for _, c := range clues {
		if len(claims[c.entry]) < maxClaims {
			claims[c.entry] = append(claims[c.entry], claim{c, who, question})
		}
	}
}

var fileEnding = regexp.MustCompile(`\.[A-Za-z][A-Za-z0-9]{1,4}$`)

// add takes a row, with its cells of files by question; the résumé's is "".
func (p *pairing) add(who *candidate, cells map[string]sheet.Cell) {
	addresses := slices.Clone(p.byEmail[folded(who.email)])
	for i, c := range addresses {
		if name := key(who.name); c.doubtful && name != "" { // the words that are joined to it may be their own name
			addresses[i].doubtful = !strings.HasSuffix(key(stemOf(p.entries[c.entry])[:c.start]), name)
		}
	}
	addClaims(p.guessed, slices.Concat(addresses, p.byName[key(who.name)]), who, "")
	for _, question := range slices.Sorted(maps.Keys(cells)) {
		cell := cells[question]
		if isBlank(cell.Text) {
			continue
		}
		if application.IsWebAddress(cell.Text) { // a form tool links to its own copy
			who.marked = who.marked || question == ""
			continue
		}
		file, clues := p.find(cell)
		addClaims(p.named, clues, who, question)
		list := &p.missing
		if question == "" && len(clues) == 0 && !fileEnding.MatchString(file) {
			who.marked, list = true, &p.marks
		} else if question == "" {
			p.hasColumn = true
		}
		if len(clues) == 0 && !who.skipped && len(*list) < archive.MaxFiles {
			reason := phrase.Coded("not_in_zip", "The ZIP has no such file.")
			*list = append(*list, spreadsheet.Unmatched{File: phrase.Excerpt(file), Row: who.row, Reason: reason})
		}
	}
}

// find returns the file that a cell names or links to, and where the ZIP has it. A link's first folders are those of
// someone's computer.
func (p *pairing) find(cell sheet.Cell) (file string, found []clue) {
	file, found = cell.Text, p.byPath[folded(cell.Text)]
	for rest := linkedFile(cell); rest != "" && len(found) == 0; _, rest, _ = strings.Cut(rest, "/") {
		file, found = rest, p.byPath[folded(rest)]
	}
	if exact := slices.IndexFunc(found, func(c clue) bool { return p.entries[c.entry].Path == file }); exact >= 0 {
		found = found[exact : exact+1]
	}
	return file, found
}

// claimsOn returns a claim for each row that an entry fits.
func (p *pairing) claimsOn(entry int) (claims []claim) {
	all := p.named[entry]
	if len(all) == 0 {
		all = outermost(p.guessed[entry])
		if p.hasColumn && !slices.ContainsFunc(all, func(c claim) bool { return c.marked }) {
			return nil
		}
	}
	for _, c := range all {
		if same := slices.IndexFunc(claims, func(other claim) bool { return other.row == c.row }); same < 0 {
			claims = append(claims, c)
		} else if !c.doubtful {
			claims[same].doubtful = false
		}
	}
	return claims
}

// outermost leaves out a clue that is inside a longer one, as 민수 is in 남궁 민수.
func outermost(all []claim) []claim {
	return slices.DeleteFunc(slices.Clone(all), func(c claim) bool {
		return slices.ContainsFunc(all, func(other claim) bool {
			return other.start <= c.start && c.end <= other.end && other.end-other.start > c.end-c.start
		})
	})
}

var pairingID = regexp.MustCompile(`^[0-9a-f]{10}$`)

// pairingOf is a claim as a person sees it, with what they have decided.
func (p *pairing) pairingOf(c claim) spreadsheet.Pairing {
	file := p.entries[c.entry].Path
	id := ident.Hash(file, strconv.Itoa(c.row))[:10]
	chosen, isDecided := p.decided[id]
	return spreadsheet.Pairing{
		ID: id, File: file, Row: c.row, Name: phrase.Excerpt(oneLine(c.name)), Question: c.question,
		Doubtful: c.doubtful, Chosen: chosen || !isDecided && !c.doubtful,
	}
}

// result returns the files of each row that is not left out. Among the findings it puts each pairing, and why each
// other file has no row.
func (p *pairing) result(findings *spreadsheet.Findings) map[int][]spreadsheet.Match {
	type place struct {
		row      int
		question string
	}
	fitting := map[place]int{}
	for entry := range p.entries {
		if claims := p.claimsOn(entry); len(claims) == 1 && p.pairingOf(claims[0]).Chosen {
			fitting[place{claims[0].row, claims[0].question}]++
		}
	}
	findings.Unmatched = p.missing
	for _, mark := range p.marks {
		if p.hasColumn && fitting[place{row: mark.Row}] == 0 {
			findings.Unmatched = append(findings.Unmatched, mark)
		}
	}
	matches := map[int][]spreadsheet.Match{}
	for i, entry := range p.entries {
		claims, miss := p.claimsOn(i), spreadsheet.Unmatched{File: entry.Path}
		if len(claims) == 1 {
			miss.Row = claims[0].row
		}
		if miss.Reason = obstacle(entry, claims); miss.Reason.Code != "" {
			findings.Unmatched = append(findings.Unmatched, miss)
			continue
		}
		pair := p.pairingOf(claims[0])
		pair.Contested = pair.Chosen && fitting[place{pair.Row, pair.Question}] > 1
		findings.Pairings = append(findings.Pairings, pair)
		switch {
		case pair.Contested:
			miss.Reason = phrase.Coded("ambiguous", "Another file fits the same row.")
		case pair.Chosen:
			matches[pair.Row] = append(matches[pair.Row], spreadsheet.Match{Entry: i, Question: pair.Question})
			continue
		case pair.Doubtful:
			miss.Reason = phrase.Coded("unconfirmed",
				"It may be someone else's, with a longer name or address. It is attached only if you confirm it.")
		default:
			miss.Reason = phrase.Coded("rejected", "You chose to leave it out.")
		}
		findings.Unmatched = append(findings.Unmatched, miss)
	}
	return matches
}

// obstacle says why an entry can go with no row, whatever a person decides.
func obstacle(entry archive.Entry, claims []claim) phrase.Phrase {
	switch unfit := unusable(entry); {
	case len(claims) == 0:
		return phrase.Coded("no_row", "No row fits it.")
	case len(claims) > 1:
		return phrase.Coded("ambiguous", "It fits more than one row, such as %s and %s.", claims[0].row, claims[1].row)
	case claims[0].skipped:
		return phrase.Coded("row_skipped", "Its row is left out.")
	case unfit != nil:
		return usererr.As(unfit).Reason
	}
	return phrase.Phrase{}
}

// unusable refuses what no upload could be, as far as the ZIP's list shows it.
func unusable(entry archive.Entry) error {
	switch {
	case entry.Locked():
		return usererr.Invalid("entry_locked", "It is locked with the ZIP's password. Make the ZIP without one.")
	case entry.Size == 0:
		return usererr.Invalid("file_empty", "The file is empty.")
	case len([]rune(entry.Name())) > 255:
		return usererr.Invalid("too_long", "Use at most %s characters.", 255)
	}
	return application.Resume.CheckSize(entry.Size)
}

// NameResumes gives some rows of a report the path of their résumé, for a preview.
func NameResumes(rows []Row, report Report, files []archive.Entry) {
	for i, row := range rows {
		for _, m := range report.Matches[row.Number] {
			if m.Question == "" {
				rows[i].Resume = files[m.Entry].Path
			}
		}
	}
}
