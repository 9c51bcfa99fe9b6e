package console

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review/calibration"
	"jiwon/internal/hiring/search/list"
)

// calibrationChart is how each reviewer of a stage scores, from the harshest to the kindest.
type calibrationChart struct {
	Rows   []reviewerRow
	Groups int
	Scale  posting.Scale
}

type reviewerRow struct {
	calibration.Reviewer
	Name string
	Bar  span // from the middle of the chart to their offset
}

func (v visit) calibrationChart(postingID, stage string, names access.Directory) (chart calibrationChart, err error) {
	c, scale, err := list.Calibration(v.ctx, v.actor, postingID, stage)
	if err != nil {
		return chart, err
	}
	hundredths := func(r calibration.Reviewer) int { return int(math.Round(100 * r.Offset)) }
	widest := 20 * scale.Top() // so that small offsets look small
	for _, r := range c.Reviewers {
		widest = max(widest, hundredths(r), -hundredths(r))
	}
	for _, r := range c.Reviewers {
		n := hundredths(r)
		chart.Rows = append(chart.Rows, reviewerRow{r, names[r.MemberID], spanOf(widest+min(n, 0), max(n, -n), 2*widest)})
	}
	slices.SortFunc(chart.Rows, func(a, b reviewerRow) int {
		return cmp.Or(a.Group-b.Group, cmp.Compare(a.Offset, b.Offset), strings.Compare(a.Name, b.Name))
	})
	chart.Groups, chart.Scale = c.Groups, scale
	return chart, nil
}
