package filing

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/formats/email"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

var onlyInOriginal = phrase.New("It has more attachments than are kept apart. The others are in the original.")

// letter is a raw mail as it would be filed.
type letter struct {
	reply conversation.Reply
	parts []part // the whole mail, and then its attachments
}

type part struct {
	id, name string
	data     []byte
}

func (p part) slot() application.FileKind { return application.Received.Slot(p.id) }

func partID(effectID string, n int) string { return ident.Hash(effectID, strconv.Itoa(n)) }

func (p part) key(to conversation.Target) string {
	return files.Published(to.CompanyID, to.ApplicantID, string(p.slot()), 0) + "original"
}

// read never fails: a mail that cannot be parsed is a reply that says so, with its original.
func read(raw []byte, arrival conversation.Arrival, effectID string) *letter {
	raw = conversation.Redactor().Raw(raw)
	m, err := email.Parse(raw)
	l := &letter{parts: []part{{partID(effectID, 0), conversation.OriginalName, raw}}}
	if refused := usererr.As(err); refused != nil {
		l.reply.Problems = []phrase.Phrase{refused.Reason}
	}
	text, quoted := cut(m.Text, conversation.MaxText), cut(m.Quoted, conversation.MaxText)
	if utf8.RuneCountInString(m.Text) > conversation.MaxText || utf8.RuneCountInString(m.Quoted) > conversation.MaxText {
		l.reply.Problems = append(l.reply.Problems, phrase.New("It is cut to %s characters here. The original has the rest.",
			conversation.MaxText))
	}
	for i, a := range m.Attachments {
		if i == conversation.MaxAttachments {
			l.reply.Problems = append(l.reply.Problems, onlyInOriginal)
			break
		}
		name := path.Base(strings.ReplaceAll(oneLine(a.Filename, 1000), `\`, "/"))
		name = cut(strings.TrimSuffix(name, path.Ext(name)), 100) + cut(path.Ext(name), 20)
		l.parts = append(l.parts, part{partID(effectID, 1+i), name, conversation.Redactor().Bytes(a.Data)})
	}
	l.reply = conversation.Reply{
		ID: ident.Hash(m.MessageID), At: arrival.At, From: oneLine(m.From, 254), Subject: oneLine(m.Subject, 200), Text: text, Quoted: quoted,
		Automatic: m.Automatic, ByMail: true, Unverified: arrival.Unverified, Thread: thread(m), Problems: l.reply.Problems,
	}
	if m.MessageID == "" {
		l.reply.ID = ident.Hash(string(raw))
	}
	return l
}

// cut returns the first characters of a text, without tokens, control characters or those that turn the direction of writing.
func cut(text string, limit int) string {
	runes := slices.DeleteFunc([]rune(norm.NFC.String(text)), func(r rune) bool {
		return unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r)
	})
	runes = []rune(conversation.Redactor().Text(string(runes)))
	return string(runes[:min(len(runes), limit)])
}

func oneLine(text string, limit int) string {
	return strings.Join(strings.Fields(cut(text, limit)), " ")
}

var plainID = regexp.MustCompile(`^[!#-;=?-~]{3,250}$`)

// thread returns the first and the latest ids of a mail's thread, as far as they are safe to put in a header.
func thread(m email.Mail) []string {
	const kept = 10
	ids := slices.DeleteFunc(append(m.References, m.MessageID), func(id string) bool { return !plainID.MatchString(id) })
	return slices.Delete(ids, min(1, len(ids)), max(min(1, len(ids)), len(ids)-kept+1))
}
