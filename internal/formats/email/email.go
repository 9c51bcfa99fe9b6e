// Package email reads a mail that someone has sent us: who it claims to be from, its text, what it quotes, and its files.
// It gives only text, so nothing of a sender's HTML can run or load.
package email

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"io"
	"mime"
	"regexp"
	"slices"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/charset"
	"github.com/emersion/go-message/mail"
	"github.com/emersion/go-message/textproto"
	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/unicode/norm"

	"jiwon/internal/platform/usererr"
)

// Limits on one mail.
const (
	MaxBytes = 30 << 20
	maxParts = 100
	maxDepth = 10
	maxText  = 1 << 20 // bytes that are read of the header, or of one part of the body
)

// Why a mail is not read. Its header may have been.
var (
	ErrTooLarge   = usererr.TooLarge("mail_too_large", "The mail is larger than %s MB, so it was not read.", MaxBytes>>20)
	ErrTooComplex = usererr.Invalid("mail_too_complex",
		"The mail has more than %s parts, or nests them more than %s deep, so it was not read.", maxParts, maxDepth)
	ErrUnreadable = usererr.Invalid("mail_unreadable", "The mail is damaged, or in an unknown character set, so it could not be read.")
)

// Korean Windows has more names for its character set than the registries know.
func init() {
	for _, name := range []string{"cp949", "ms949", "x-windows-949"} {
		charset.RegisterEncoding(name, korean.EUCKR)
	}
}

// Mail is what a raw message says.
type Mail struct {
	From         string // the address alone, since a display name can be anything
	Subject      string
	MessageID    string   // without its brackets
	References   []string // of the thread, oldest first
	Automatic    bool     // a program sent it
	Text, Quoted string
	Attachments  []Attachment
}

type Attachment struct {
	Filename string
	Data     []byte
}

// Parse reads a raw message. With an error it still returns what the header says.
func Parse(raw []byte) (m Mail, err error) {
	source := bytes.NewReader(raw)
	head := bufio.NewReader(io.LimitReader(source, maxText))
	header, err := textproto.ReadHeader(head)
	if err != nil {
		return m, ErrUnreadable
	}
	if m.readHeader(mail.Header{Header: message.Header{Header: header}}); len(raw) > MaxBytes {
		return m, ErrTooLarge
	}
	r := &reader{}
	text, err := r.read(message.Header{Header: header}, io.MultiReader(head, source), 0)
	if err != nil {
		return m, cmp.Or(r.refusal, ErrUnreadable)
	}
	m.Text, m.Quoted = splitQuote(strings.ToValidUTF8(text, "\ufffd"))
	m.Attachments = r.attachments
	return m, nil
}

// readHeader leaves out a field that it cannot decode.
func (m *Mail) readHeader(h mail.Header) {
	if from, err := h.AddressList("From"); err == nil && len(from) > 0 {
		m.From = from[0].Address
	} else {
		m.From = h.Get("From")
	}
	subject, _ := h.Subject()
	m.From, m.Subject = strings.ToValidUTF8(m.From, "\ufffd"), strings.ToValidUTF8(subject, "\ufffd")
	m.MessageID, _ = h.MessageID()
	m.References, _ = h.MsgIDList("References")
	kind, _, _ := h.ContentType()
	submitted, _, _ := strings.Cut(strings.ToLower(h.Get("Auto-Submitted")), ";")
	m.Automatic = submitted != "" && strings.TrimSpace(submitted) != "no" || h.Has("X-Autoreply") || h.Has("X-Autorespond") ||
		slices.Contains([]string{"auto_reply", "bulk", "junk"}, strings.ToLower(h.Get("Precedence"))) ||
		h.Get("Return-Path") == "<>" || kind == "multipart/report"
}

// reader walks the parts of one mail.
type reader struct {
	parts       int
	refusal     error
	attachments []Attachment
}

// read returns a part's text, and keeps its files.
func (r *reader) read(header message.Header, body io.Reader, depth int) (string, error) {
	if r.parts++; r.parts > maxParts || depth > maxDepth {
		r.refusal = ErrTooComplex
		return "", r.refusal
	}
	kind, parameters, _ := header.ContentType()
	if strings.HasPrefix(kind, "multipart/") {
		return r.readEach(textproto.NewMultipartReader(body, parameters["boundary"]), kind == "multipart/alternative", depth)
	}
	disposition, _, _ := strings.Cut(strings.ToLower(header.Get("Content-Disposition")), ";")
	name := cmp.Or(parameter(header.Get("Content-Disposition"), "filename"), parameter(header.Get("Content-Type"), "name"))
	if name != "" || disposition == "attachment" || kind != "" && kind != "text/plain" && kind != "text/html" {
		header.Del("Content-Type")           // or a text file would be converted from its character set
		file, _ := message.New(header, body) // in an unknown encoding, it stays as it came
		data, err := io.ReadAll(file.Body)
		r.attachments = append(r.attachments, Attachment{cmp.Or(name, "attachment"+ending(kind)), data})
		return "", err
	}
	decoded, err := message.New(header, body)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(decoded.Body, maxText))
	if err != nil {
		return "", err
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	if kind == "text/html" {
		return textOfHTML(text), nil
	} else if strings.EqualFold(parameters["format"], "flowed") {
		return unflow(text, strings.EqualFold(parameters["delsp"], "yes")), nil
	}
	return text, nil
}

// readEach joins the parts' texts or, of alternatives, takes the first that has any.
func (r *reader) readEach(parts *textproto.MultipartReader, alternatives bool, depth int) (string, error) {
	var texts []string
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped one means that the mail is cut short.
			return strings.Join(texts, "\n"), nil
		} else if err != nil {
			return "", err
		}
		text, err := r.read(message.Header{Header: part.Header}, part, depth+1)
		if err != nil {
			return "", err
		} else if strings.TrimSpace(text) != "" && (!alternatives || len(texts) == 0) {
			texts = append(texts, text)
		}
	}
}

func ending(contentType string) string {
	if known := mimetype.Lookup(contentType); known != nil {
		return known.Extension()
	}
	return ""
}

// extended finds the character set of a parameter by RFC 2231.
var extended = regexp.MustCompile(`(\*(?:0\*)?=)([\w-]+)'[\w-]*'`)

// unquoted finds an encoded file name that a mail program did not put in quotes.
var unquoted = regexp.MustCompile(`(name=)(=\?[^;]*\?=)`)

// parameter returns a file's name from a header. Package mime passes an extended parameter's bytes only if it is said
// to be UTF-8, so it is told that, and they are decoded here.
func parameter(header, name string) string {
	header = unquoted.ReplaceAllString(header, `$1"$2"`)
	_, parameters, _ := mime.ParseMediaType(extended.ReplaceAllString(header, "${1}utf-8''"))
	value := parameters[name]
	if said := extended.FindStringSubmatch(header); said != nil && value != "" {
		value = "=?" + said[2] + "?b?" + base64.StdEncoding.EncodeToString([]byte(value)) + "?="
	}
	if decoded, err := (&mime.WordDecoder{CharsetReader: charset.Reader}).DecodeHeader(value); err == nil {
		value = decoded
	}
	return norm.NFC.String(strings.ToValidUTF8(value, "\ufffd")) // a Mac sends Korean names decomposed
}
