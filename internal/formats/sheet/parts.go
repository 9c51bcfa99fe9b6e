package sheet

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	"golang.org/x/net/html/charset"
)

// parts is the files of a workbook's archive, by [partName].
type parts map[string]*zip.File

func partsOf(archive *zip.Reader) parts {
	all := parts{}
	for _, part := range archive.File {
		all[partName(part)] = part
	}
	return all
}

func newDecoder(r io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = charset.NewReaderLabel
	return decoder
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// relation leads from one part to another, or to an address outside the workbook.
type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// relations returns the relations of a part or, for "", of the whole archive.
func (p parts) relations(of string) (_ []relation, err error) {
	folder, name := path.Split(of)
	part := p[folder+"_rels/"+name+".rels"]
	if part == nil {
		return nil, nil
	}
	content, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer closing(&err, content.Close)
	var all struct{ Relationship []relation }
	err = newDecoder(content).Decode(&all)
	return all.Relationship, err
}

// follow returns the name of the part to which the first chosen relation of another leads.
func (p parts) follow(from string, chosen func(relation) bool) (string, error) {
	relations, err := p.relations(from)
	if err != nil {
		return "", err
	}
	for _, r := range relations {
		if !chosen(r) {
			continue
		}
		target := strings.ToLower(strings.ReplaceAll(r.Target, `\`, "/"))
		for _, name := range []string{path.Join(path.Dir(from), target), strings.TrimPrefix(path.Clean(target), "/")} {
			if p[name] != nil {
				return name, nil
			}
		}
	}
	return "", errors.New("a part is missing")
}

// sheet returns the name of a sheet's part, given the id of its relation.
func (p parts) sheet(relationID string) (string, error) {
	book, err := p.follow("", func(r relation) bool { return strings.HasSuffix(r.Type, "/officeDocument") })
	if err != nil {
		return "", err
	}
	return p.follow(book, func(r relation) bool { return r.ID == relationID })
}
