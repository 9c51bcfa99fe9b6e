package usererr

import "jiwon/internal/platform/phrase"

// Field is one thing wrong with the input. Its message never quotes an applicant's data.
type Field struct {
	Location string // such as "applicants[2].email"
	Message  phrase.Phrase
}

// Fields collects everything that is wrong, so that one answer lists it all.
type Fields []Field

// Add notes a problem at a location.
func (fs *Fields) Add(location, code, wording string, blanks ...any) {
	*fs = append(*fs, Field{location, phrase.Coded(code, wording, blanks...)})
}

// Check notes err, if there is one, at a location. The fields of a user error go
// below that location.
func (fs *Fields) Check(location string, err error) {
	refused := As(err)
	switch {
	case err == nil:
	case refused == nil:
		*fs = append(*fs, Field{location, phrase.Phrase{Code: "invalid", Format: err.Error()}})
	case len(refused.Fields) == 0:
		*fs = append(*fs, Field{location, refused.Reason})
	default:
		for _, f := range refused.Fields {
			if location != "" {
				f.Location = location + "." + f.Location
			}
			*fs = append(*fs, f)
		}
	}
}

// Note is [Fields.Check] for user errors only. It returns any other error.
func (fs *Fields) Note(location string, err error) error {
	if As(err) == nil {
		return err
	}
	fs.Check(location, err)
	return nil
}

// Err returns a user error that lists the problems, or nil if there are none.
func (fs *Fields) Err() error {
	if len(*fs) == 0 {
		return nil
	}
	return &Error{Kind: KindInvalid, Reason: phrase.Coded("invalid_fields", "Some fields are not valid."), Fields: *fs}
}

// At returns a user error about one field.
func At(location, code, wording string, blanks ...any) error {
	var fs Fields
	fs.Add(location, code, wording, blanks...)
	return fs.Err()
}
