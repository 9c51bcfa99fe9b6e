package importing

import (
	"context"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/platform/table"
)

// mappingsOf treats a damaged record as empty, so that the next mapping replaces it.
func mappingsOf(ctx context.Context, r table.Reader, postingID string) (spreadsheet.Mappings, error) {
	found, err := table.GetReadable(ctx, r, []table.Item[spreadsheet.Mappings]{spreadsheet.MappingsItem(postingID)})
	if err != nil {
		return spreadsheet.Mappings{}, err
	}
	return table.Or(found[0], nil)
}

// remember keeps a mapping with its posting, unless that is being erased. mapping may be nil.
func remember(ctx context.Context, tx *table.Tx, postingID string, mapping *spreadsheet.Mapping) error {
	if mapping == nil {
		return nil
	}
	p, err := posting.Item(postingID).Get(ctx, tx)
	if p.Gone() {
		return err
	}
	posting.Item(postingID).RequireUnchanged(tx)
	mappings, err := mappingsOf(ctx, tx, postingID)
	mappings.Add(*mapping)
	spreadsheet.MappingsItem(postingID).Replace(tx, &mappings)
	return err
}
