package posting

import (
	"cmp"
	"slices"

	"jiwon/internal/platform/usererr"
)

// Need says whether a posting's form asks for something.
type Need string

const (
	Required Need = "required"
	Optional Need = "optional"
	Off      Need = "off"
)

// Fields is what the form asks for beside a name, an email and its questions. As it is stored, an empty need is optional.
type Fields struct {
	Phone  Need `json:"phone,omitempty" enum:"required,optional,off"`
	Photo  Need `json:"photo,omitempty" enum:"required,optional,off"`
	Resume Need `json:"resume,omitempty" enum:"required,optional,off"`
}

// Spelled returns the fields with each empty need written as [Optional].
func (f Fields) Spelled() Fields {
	return Fields{cmp.Or(f.Phone, Optional), cmp.Or(f.Photo, Optional), cmp.Or(f.Resume, Optional)}
}

// with sets the needs that an edit names.
func (f Fields) with(edit Fields, problems *usererr.Fields) Fields {
	set := func(name string, need, was Need) Need {
		if !slices.Contains([]Need{"", Required, Optional, Off}, need) {
			problems.Add("fields."+name, "unknown_value", "Choose one of: %s.", "required, optional, off")
		} else if need == Optional {
			return ""
		}
		return cmp.Or(need, was)
	}
	return Fields{set("phone", edit.Phone, f.Phone), set("photo", edit.Photo, f.Photo), set("resume", edit.Resume, f.Resume)}
}

// Check refuses an applicant who lacks what is required, or gives what is not asked.
func (n Need) Check(given bool) error {
	switch {
	case n == Required && !given:
		return usererr.Invalid("required", "This is required.")
	case n == Off && given:
		return usererr.Invalid("not_asked", "The form does not ask for this. Send it without.")
	}
	return nil
}
