package roster

import (
	"cmp"
	"sync"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/platform/usererr"
)

const (
	sampledRows = 50 // of a file whose columns are not understood
	maxRepeats  = 1000
)

// pass is one reading of a file.
type pass struct {
	opts     Options
	each     func(Row) error
	reread   func(func(sheet.Row) error) error
	header   sheet.Row
	layout   *layout
	fault    error // of the layout
	unread   error // of reading the file again
	report   Report
	firstRow map[string]int // by match key
	pairing  *pairing
}

func (p *pass) take(cells sheet.Row) error {
	if p.layout == nil {
		p.header = cells
		p.opts.Choices, p.report.Reused = p.opts.recall(cells)
		p.layout, p.fault = newLayout(cells, p.opts)
		p.layout.survey = sync.OnceValue(func() *markSurvey {
			survey := &markSurvey{shown: map[int]decimalMark{}, roundish: map[int]bool{}}
			p.unread = p.reread(survey.add)
			return survey
		})
		return nil
	} else if p.layout.repeatsHeader(cells) {
		return nil
	}
	p.report.Total++
	if p.report.Total == 1 {
		p.fault = cmp.Or(p.fault, p.layout.settle(cells))
	}
	p.layout.sample(cells)
	switch {
	case p.fault != nil && p.report.Total < sampledRows:
		return nil
	case p.fault != nil:
		return p.fault
	case p.report.Total > MaxRows:
		return usererr.TooLarge("too_many_rows", "The file has more than %s rows. Split it into smaller ones.", "100,000")
	}
	row, problems := p.layout.read(cells)
	if p.unread != nil {
		return p.unread
	}
	if len(problems) > 0 {
		p.report.Invalid++
		p.report.Problems = append(p.report.Problems, problems[:min(len(problems), MaxProblems-len(p.report.Problems))]...)
		p.pair(cells, true)
		return nil
	}
	if !p.opts.Updates() {
		p.recognise(&row)
	}
	p.pair(cells, row.Existing && p.opts.SkipExisting)
	return p.each(row)
}

// recognise marks a row whose person is in the posting, or in an earlier row.
func (p *pass) recognise(row *Row) {
	earlier := row.Number
	for key := range duplicates.KeysOf(p.opts.Posting.ID, row.Name, row.Email, row.Phone) {
		p.firstRow[key] = cmp.Or(p.firstRow[key], row.Number)
		row.Existing, earlier = row.Existing || p.opts.Known[key], min(earlier, p.firstRow[key])
	}
	if row.Existing {
		p.report.Existing++
	}
	row.Repeat = earlier != row.Number
	if row.Repeat && len(p.report.Findings.Repeats) < maxRepeats {
		p.report.Findings.Repeats = append(p.report.Findings.Repeats, spreadsheet.Repeat{Row: row.Number, SameAs: earlier})
	}
}

func (p *pass) pair(cells sheet.Row, skipped bool) {
	if p.opts.Files == nil {
		return
	}
	l := p.layout
	named := map[string]sheet.Cell{"": l.cell(cells, fieldResume)}
	for _, q := range l.asked {
		if q.Type == posting.File {
			named[q.ID] = l.cell(cells, fieldAnswers+q.ID)
		}
	}
	name, _ := l.name(cells) // without one, the row fits no file by its name
	p.pairing.add(&candidate{row: cells.Number, name: name, email: emailIn(l.cell(cells, fieldEmail)), skipped: skipped}, named)
}

func (p *pass) end(err error) (Report, error) {
	if err == nil && p.report.Total == 0 {
		err = usererr.Invalid("no_rows", "The file has a header but no applicants.")
	}
	if p.layout != nil {
		p.report.Findings.Columns = p.layout.seen()
	}
	if err != nil {
		return Report{Findings: spreadsheet.Findings{Columns: p.report.Findings.Columns}}, err
	}
	p.layout.order.advise(p.report.Problems)
	p.report.Columns, p.report.Unused = p.layout.columns()
	p.report.Matches = p.pairing.result(&p.report.Findings)
	p.report.Mapping = p.layout.mapping(p.header)
	return p.report, nil
}
