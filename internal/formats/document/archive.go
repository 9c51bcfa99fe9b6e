package document

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// archive is a document that is a ZIP of XML parts.
type archive struct {
	file  *source
	parts map[string]*zip.File // by name in lower case, since links may differ in case
}

func zipped(read func(archive, *body) error) reader {
	return func(_ context.Context, file *source, out *body) error {
		a := archive{file, map[string]*zip.File{}}
		err := file.within(maxZipDirectoryBytes, func() error {
			directory, err := zip.NewReader(file, file.size)
			if err != nil {
				return err
			}
			for _, part := range directory.File {
				a.parts[strings.ToLower(part.Name)] = part
			}
			return nil
		})
		if err != nil {
			return err
		}
		return read(a, out)
	}
}

func (a archive) has(name string) bool { return a.parts[name] != nil }

// numbered returns the names of the XML parts that start with a prefix, in numeric order.
func (a archive) numbered(prefix string) []string {
	var names []string
	for name := range a.parts {
		if strings.HasPrefix(name, prefix) && strings.HasSuffix(name, ".xml") {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, byNumber)
	return names
}

// byNumber orders names that differ only in a number: "section2" before "section10".
func byNumber(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// tokens streams the XML of a part. Its tags are balanced, and prefixes are not resolved.
func (a archive) tokens(name string, each func(xml.Token) error) error {
	const encrypted = 1
	part := a.parts[name]
	switch {
	case part == nil:
		return errDamaged
	case part.Flags&encrypted != 0:
		return errPassword
	}
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()

	limited := &io.LimitedReader{R: unpacked{a.file, content}}
	decoder := xml.NewDecoder(bufio.NewReader(limited))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		decoder.CharsetReader = nil // each further declaration would stack another reader
		return charset.NewReaderLabel(label, input)
	}
	for depth := 0; ; {
		limited.N = maxTokenBytes
		token, err := decoder.RawToken()
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		switch {
		case limited.N <= 0 || depth > maxDepth:
			return errTooLarge
		case errors.Is(err, io.EOF) && depth == 0:
			return nil
		case err != nil || depth < 0:
			return cmp.Or(err, errDamaged)
		}
		if err := each(token); err != nil {
			return err
		}
	}
}

// elements calls a function with each element of a name in a part.
func (a archive) elements(part, name string, each func(xml.StartElement) error) error {
	return a.tokens(part, func(token xml.Token) error {
		if element, ok := token.(xml.StartElement); ok && element.Name.Local == name {
			return each(element)
		}
		return nil
	})
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// encrypted reports whether the manifest of an ODT or HWPX file lists an encrypted part.
func (a archive) encrypted() bool {
	err := a.elements("meta-inf/manifest.xml", "encryption-data", func(xml.StartElement) error { return errPassword })
	return errors.Is(err, errPassword)
}
