package document

import "jiwon/internal/platform/usererr"

// The codes of the user errors for a document that gives no text.
const (
	NoText      = "no_text"     // a scan, or empty
	Locked      = "locked"      // by a password, or as a distribution copy
	Damaged     = "damaged"     // or not of the type that it was said to be
	TooLarge    = "too_large"   // a limit on size or memory came before any text
	TooSlow     = "too_slow"    // the time limit came before any text
	Unsupported = "unsupported" // another type, HWP 3, or text in another encoding
)

var (
	errNoText       = usererr.Invalid(NoText, "The document holds no text. It may be a scan or a picture.")
	errPassword     = usererr.Invalid(Locked, "The document is locked, so its text cannot be read.")
	errDistribution = usererr.Invalid(Locked, "The document is a distribution copy, so its text cannot be read.")
	errDamaged      = usererr.Invalid(Damaged, "The document is damaged, so its text cannot be read.")
	errTooLarge     = usererr.TooLarge(TooLarge, "The document is too large or complex for its text to be read.")
	errTooSlow      = usererr.TooLarge(TooSlow, "Reading the document's text took too long.")
	errUnsupported  = usererr.Invalid(Unsupported, "Text cannot be read from this kind of file.")
	errOldHWP       = usererr.Invalid(Unsupported, "Text cannot be read from a document of HWP 97 or earlier.")
	errEncoding     = usererr.Invalid(Unsupported, "The text file is in neither Unicode nor the Korean encoding (CP949).")
)
