package web

import (
	"html/template"
	"slices"
	"strings"

	"jiwon/internal/platform/usererr"
)

// Field is one control of a form, for the template "field". Its name is the location that a user error gives for it.
type Field struct {
	Name, Label, Hint, Problem string
	Type                       string // an input's type, or numeric, decimal, textarea, select, radio or checkboxes
	Autocomplete               string
	Warning                    string
	Help                       string // shown before the control
	MinLength, MaxLength       int    // either adds a character count
	Required                   bool
	Values                     []string
	Options                    []Option
}

type Option struct{ Value, Label string }

// Field returns a text field with its value and its error, which then counts as shown.
func (v *Visit) Field(name, label string) Field {
	f := Field{Name: name, Label: label, Type: "text", Values: v.Form[name], Problem: v.Problem(name)}
	for _, w := range v.Warnings(name) {
		f.Warning = strings.TrimSpace(f.Warning + " " + w.Message)
	}
	return f
}

// Problem returns the errors at a location or its list items, and marks them as shown.
func (v *Visit) Problem(location string) string {
	return strings.Join(v.take(func(f usererr.Field) bool {
		return f.Location == location || strings.HasPrefix(f.Location, location+"[") && strings.HasSuffix(f.Location, "]")
	}), " ")
}

// Problems returns the errors not yet shown, and marks them as shown.
func (v *Visit) Problems() []string { return v.take(func(usererr.Field) bool { return true }) }

func (v *Visit) take(wanted func(usererr.Field) bool) (messages []string) {
	for _, f := range v.problems {
		if message := v.Say(f.Message); wanted(f) && !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
	}
	v.problems = slices.DeleteFunc(v.problems, wanted)
	return messages
}

// Value is what a field with one value holds.
func (f Field) Value() string {
	if len(f.Values) == 0 {
		return ""
	}
	return f.Values[0]
}

// Descriptions is the ids of the texts that a screen reader says with the control.
func (f Field) Descriptions() string {
	var ids []string
	add := func(part string, has bool) {
		if has {
			ids = append(ids, f.Name+"-"+part)
		}
	}
	add("problem", f.Problem != "")
	add("warning", f.Problem == "" && f.Warning != "")
	add("hint", ids == nil && f.Hint != "")
	add("help", f.Help != "")
	add("length", f.MinLength+f.MaxLength > 0)
	return strings.Join(ids, " ")
}

// Has reports whether an option is picked.
func (f Field) Has(value string) bool { return slices.Contains(f.Values, value) }

// fieldFuncs refine a field in a pipeline: {{template "field" $.Field "email" (t "Email") | as "email" | required}}.
var fieldFuncs = template.FuncMap{
	"as":           func(kind string, f Field) Field { f.Type = kind; return f },
	"hint":         func(hint string, f Field) Field { f.Hint = hint; return f },
	"autocomplete": func(token string, f Field) Field { f.Autocomplete = token; return f },
	"required":     func(f Field) Field { f.Required = true; return f },
	"requiredIf":   func(required bool, f Field) Field { f.Required = required; return f },
	"options":      func(options []Option, f Field) Field { f.Type, f.Options = "select", options; return f },
	"option": func(value, label string, f Field) Field {
		f.Type, f.Options = "select", append(slices.Clip(f.Options), Option{value, label})
		return f
	},
}
