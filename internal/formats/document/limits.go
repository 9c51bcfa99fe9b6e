package document

import "time"

// Limits on one document. Past one, Read keeps what it has read.
const (
	maxTime      = 30 * time.Second // not counting the PDF engine's start, or the wait for a sandbox
	maxTextBytes = 1 << 20
	maxPages     = 1000 // or slides, or sections

	// Only the parts that hold text are unpacked, so pictures do not count.
	maxUnpackedBytes = 128 << 20
	maxTokenBytes    = 4 << 20 // an XML tag or text, or the text of an HWP paragraph
	maxDepth         = 256     // of XML elements or HWP records
	maxLinks         = 10_000  // from one part of an Office document to others

	// Directories are held in memory. That of a compound file takes 128 bytes a stream,
	// and memory by the square of its depth.
	maxZipDirectoryBytes      = 4 << 20
	maxCompoundDirectoryBytes = 256 << 10

	// PDFium keeps every object that it has parsed, with its pictures still compressed.
	maxSandboxBytes = 256 << 20
	maxSandboxes    = 2 // further PDFs wait for their turn
	// Past so many page objects, a PDF is read without the search for lone characters.
	maxWidenedObjects = 100_000
)

// limits holds the limits that tests lower, since reaching them would take too long.
type limits struct {
	time          time.Duration
	unpackedBytes int64
}
