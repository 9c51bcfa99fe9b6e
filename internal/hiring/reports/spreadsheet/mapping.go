package spreadsheet

import (
	"maps"
	"slices"
)

// Mapping is a user's choice of what each column holds, kept for the next file with the same headers.
type Mapping struct {
	Fields    map[string]string `json:"fields"` // by a hash of the header, since a file's first row may be personal data
	DateOrder string            `json:"date_order,omitempty"`
}

// Mappings is a posting's last few mappings.
type Mappings struct {
	Latest []Mapping `json:"latest"` // newest first
}

const maxMappings = 5

// Add puts a mapping first, in place of any other of the same columns.
func (m *Mappings) Add(newest Mapping) {
	older := slices.DeleteFunc(m.Latest, func(old Mapping) bool {
		return maps.EqualFunc(old.Fields, newest.Fields, func(_, _ string) bool { return true })
	})
	m.Latest = append([]Mapping{newest}, older[:min(len(older), maxMappings-1)]...)
}
