package roster

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// roundTripHeaders head the last columns of an export, by which an update takes it back.
// The position and the staff fields follow the first four.
var roundTripHeaders = map[string][]string{
	phrase.English: {"Application number", "Blind code", "Interview time", "Interview place", "Notes so far", "New note", "Export revision"},
	phrase.Korean:  {"접수 번호", "블라인드 코드", "면접 일시", "면접 장소", "기존 메모", "새 메모", "내보낸 버전"},
}

const beforeStaffFields = 4

// RoundTripHeader returns the headers of [Writer.RoundTripCells].
func RoundTripHeader(p *posting.Posting) []string {
	var labels []string
	if p.PositionQuestion != "" {
		labels = []string{phrase.New("Current position").In(p.Language)}
	}
	for _, f := range p.StaffFields {
		labels = append(labels, f.Label)
	}
	return slices.Insert(slices.Clone(roundTripHeaders[p.Language]), beforeStaffFields, labels...)
}

// RoundTripCells returns an applicant's number, blind code, latest interview, position, staff fields, notes and revision.
func (w *Writer) RoundTripCells(a *application.Applicant, notes []*application.Note) []sheet.Value {
	var when, where string
	if _, i := a.Interviews.Latest(); i.Booked {
		when, where = i.StartsAt.In(w.opts.Zone).Format("2006-01-02 15:04"), i.Location
	}
	cells := []sheet.Value{{Text: a.Number}, {Text: a.BlindCode}, {Text: when}, {Text: where}}
	if w.opts.Posting.PositionQuestion != "" {
		cells = append(cells, sheet.Value{Text: a.PositionIn(w.opts.Posting)})
	}
	for _, f := range w.opts.Posting.StaffFields {
		cell := sheet.Value{Text: a.StaffFields.Get(f.ID)}
		if f.Type == posting.Number && cell.Text != "" {
			cell = sheet.Value{Number: numberCell(cell.Text).Number}
		}
		cells = append(cells, cell)
	}
	var texts []string
	for _, note := range notes {
		texts = append(texts, note.At.In(w.opts.Zone).Format(time.DateOnly)+" "+note.Author+": "+note.Text)
	}
	return append(cells, sheet.Value{Text: w.fit(strings.Join(texts, "\n\n"))}, sheet.Value{}, sheet.Value{Text: writeRevision(a.Version)})
}

// numberCell returns a stored number with its shortest spelling. It is blank for what is no number.
func numberCell(stored string) sheet.Value {
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return sheet.Value{}
	}
	return sheet.Value{Text: strconv.FormatFloat(number, 'f', -1, 64), Number: &number}
}
