package posting

import (
	"cmp"
	"slices"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// StageNames is what a stage is called in each language.
type StageNames struct {
	Korean  string `json:"ko,omitempty"`
	English string `json:"en,omitempty"`
}

// In returns the name in a language, or "". n may be nil.
func (n *StageNames) In(language string) string {
	switch {
	case n == nil:
		return ""
	case language == phrase.Korean:
		return n.Korean
	}
	return n.English
}

// NameIn is what a stage is called for someone who reads a language.
func (p *Posting) NameIn(stage Stage, language string) string {
	if language == p.Language {
		return stage.Name
	}
	return cmp.Or(stage.Names.In(language), StandardName(stage.Name, language), stage.Name)
}

// NamesOf is [Posting.NameIn] for both languages.
func (p *Posting) NamesOf(stage Stage) StageNames {
	return StageNames{p.NameIn(stage, phrase.Korean), p.NameIn(stage, phrase.English)}
}

// StandardName translates the name of a default stage into a language. For any other name it is "".
func StandardName(name, language string) string {
	i := slices.IndexFunc(DefaultStages(phrase.Other(language)), func(s Stage) bool { return s.Name == name })
	if i < 0 {
		return ""
	}
	return DefaultStages(language)[i].Name
}

// settleNames checks an edited stage's translations. A rename drops them unless they are given again, since they could
// contradict the new name.
func (s *Stage) settleNames(old Stage) error {
	if s.Names == nil {
		if s.Name == old.Name {
			s.Names = old.Names
		}
		return nil
	}
	var problems usererr.Fields
	var names StageNames
	var err error
	names.Korean, err = normal.Line(s.Names.Korean, maxStageName)
	problems.Check("ko", err)
	names.English, err = normal.Line(s.Names.English, maxStageName)
	problems.Check("en", err)
	s.Names = &names
	if names == (StageNames{}) {
		s.Names = nil
	}
	return problems.Err()
}
