// Package archive lists the files of a ZIP that someone has made, without unpacking it.
package archive

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/unicode/norm"

	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

const (
	MaxFiles    = 10_000
	MaxUnzipped = 4 << 30
	// maxListing is room for the directory of MaxFiles files with long names, and the entry that macOS adds for each.
	maxListing = 16 << 20
)

type Entry struct {
	Path string // in NFC, with "/" between folders
	Size int64
	file *zip.File
}

func (e Entry) Name() string { return path.Base(e.Path) }

// Locked reports whether the entry needs a password.
func (e Entry) Locked() bool { return e.file.Flags&1 != 0 }

// ErrDamaged refuses an entry whose bytes are not what the ZIP says.
var ErrDamaged = usererr.Invalid("entry_damaged", "It is damaged, or packed in a way that cannot be read. Make the ZIP again.")

// Unpack writes the entry, and never more than its Size.
func (e Entry) Unpack(to io.Writer) error {
	content, err := e.file.Open()
	if err == nil {
		_, err = io.CopyN(to, content, e.Size+1)
		if errors.Is(err, io.EOF) {
			err = nil
		}
		err = errors.Join(err, content.Close())
	}
	if isDamage(err) {
		return ErrDamaged
	}
	return err
}

func isDamage(err error) bool {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	kinds := []error{zip.ErrFormat, zip.ErrAlgorithm, zip.ErrChecksum, io.ErrUnexpectedEOF, io.EOF}
	return corrupt || slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) && !errors.Is(err, errSource) })
}

// errSource marks a failure of whatever holds the ZIP, which is no fault of the ZIP.
var errSource = errors.New("read the ZIP")

var errTooMany = usererr.TooLarge("too_many_entries", "The ZIP holds more than %s files. Split it, and the sheet with it.", "10,000")

// source stops a list of entries that would not fit in memory.
type source struct {
	io.ReaderAt
	budget int64 // negative once the list has been read
}

func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	if s.budget >= 0 {
		if s.budget -= int64(len(p)); s.budget <= 0 {
			s.budget = 0
			return 0, errTooMany
		}
	}
	if offset < 0 {
		return 0, zip.ErrFormat
	}
	n, err := s.ReaderAt.ReadAt(p, offset)
	if err != nil && err != io.EOF { //nolint:errorlint // only an unwrapped io.EOF is the file's end
		err = errors.Join(errSource, err)
	}
	return n, err
}

// clutter matches folders, and the hidden files that macOS, Windows and Office leave in them.
var clutter = regexp.MustCompile(`(?i)(^|/)(__MACOSX/|\._|~\$|\.DS_Store$|Thumbs\.db$|desktop\.ini$)|/$`)

// List returns a ZIP's files in order. Windows writes their names in its own code page without saying
// which, so names that are not UTF-8 are read as legacy. A fault of the ZIP is a user error.
func List(r io.ReaderAt, size int64, legacy encoding.Encoding) (entries []Entry, err error) {
	from := &source{r, maxListing}
	listing, err := zip.NewReader(from, size)
	from.budget = -1
	if isDamage(err) {
		return nil, usererr.Invalid("not_a_zip", "The résumés are not a ZIP, or it is damaged. Make it again as a .zip.")
	} else if err != nil {
		return nil, err
	}
	decoder, unzipped := encoding.Nop.NewDecoder(), uint64(0)
	if slices.ContainsFunc(listing.File, func(f *zip.File) bool { return !utf8.ValidString(f.Name) }) {
		decoder = legacy.NewDecoder()
	}
	for _, f := range listing.File {
		name := f.Name
		if f.NonUTF8 {
			if name, err = decoder.String(name); err != nil || strings.ContainsRune(name, utf8.RuneError) {
				return nil, usererr.Invalid("wrong_name_encoding", "The names in the ZIP cannot be read. Name their encoding with the encoding option.")
			}
		}
		name = norm.NFC.String(strings.ReplaceAll(name, `\`, "/"))
		switch unzipped += min(f.UncompressedSize64, MaxUnzipped+1); {
		case strings.HasPrefix(name, "/") || slices.Contains(strings.Split(name, "/"), ".."):
			return nil, usererr.Invalid("unsafe_name",
				"“%s” in the ZIP points outside its folder. Make the ZIP again from a folder of résumés.", phrase.Excerpt(name))
		case unzipped > MaxUnzipped:
			return nil, usererr.TooLarge("unzipped_too_large",
				"The ZIP is larger than %s GB when unzipped. Split it, and the sheet with it.", MaxUnzipped>>30)
		case clutter.MatchString(name):
		case len(entries) == MaxFiles:
			return nil, errTooMany
		default:
			entries = append(entries, Entry{path.Clean(name), int64(f.UncompressedSize64), f})
		}
	}
	if len(entries) == 0 {
		return nil, usererr.Invalid("zip_empty", "The ZIP holds no files.")
	}
	return entries, nil
}
