package company

import (
	"context"
	"strconv"

	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

var (
	Type          = &table.Type[Company]{Name: "company", Hot: true}
	ConsentType   = &table.Type[Consent]{Name: "consent", Hot: true}
	TemplatesType = &table.Type[Templates]{Name: "templates", Hot: true}
)

func Item(id string) table.Item[Company] { return Type.At(table.Partition("company", id), "company") }

// Find returns a company by an id from outside, or refuses it.
func Find(ctx context.Context, r table.Reader, id string) (*Company, error) {
	c, err := Item(id).Get(ctx, r)
	if c == nil && err == nil {
		err = usererr.NotFound("company_not_found", "There is no such company.")
	}
	return c, err
}

// SettingsPartition holds the settings that an application does not read.
func SettingsPartition(companyID string) string { return table.Partition("settings", companyID) }

// ConsentItem is one version of a company's consent text.
func ConsentItem(companyID string, version int) table.Item[Consent] {
	return ConsentType.At(SettingsPartition(companyID), "consent#"+strconv.Itoa(version))
}

// TemplatesItem is the mail templates that a company has written.
func TemplatesItem(companyID string) table.Item[Templates] {
	return TemplatesType.At(SettingsPartition(companyID), "templates")
}
