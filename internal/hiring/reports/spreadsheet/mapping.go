package spreadsheet

import (
	"maps"
	"slices"
)

// Mapping is what someone said of a file's columns, for the next file that has them.
type Mapping struct {
	Fields    map[string]string `json:"fields"` // by a hash of the header, which in a file without one is someone's data
	DateOrder string            `json:"date_order,omitempty"`
}

// Mappings is the last few of a posting's.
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
