package sheet

import "jiwon/internal/platform/usererr"

// Limits on a file that is read. An export of 100,000 rows has at most 105 columns.
const (
	MaxColumns = 2000 // up to a row's last value
	MaxCells   = 12_000_000

	// What a spreadsheet program has. Formatting can put an empty cell in each.
	programColumns = 16_384
)

func errTooWide() error {
	return usererr.TooLarge("too_many_columns",
		"The file has more than %s columns. Delete the columns and sheets that are not needed.", "2,000")
}

// tally counts the cells of a file.
type tally struct{ cells int }

func (t *tally) add(cells int) error {
	if t.cells += cells; t.cells > MaxCells {
		return usererr.TooLarge("too_many_cells", "The file has more than %s million cells. Delete the columns and sheets that are not needed, or split it.", MaxCells/1_000_000)
	}
	return nil
}
