package document

import (
	"cmp"
	"context"
	"io"
	"sync"

	"github.com/klippa-app/go-pdfium"
)

// turns limits the sandboxes that exist at once, and so their memory.
var turns = make(chan struct{}, maxSandboxes)

// sandbox is an instance of PDFium with its own memory. It reads one document and is
// thrown away, so no document can spoil the next.
type sandbox struct {
	pdfium  pdfium.Pdfium
	kill    func() // interrupts a call that is running
	objects int    // on the pages so far
}

// newSandbox waits for the engine and for a turn.
func newSandbox(ctx context.Context) (*sandbox, error) {
	select {
	case <-engineStarted():
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if engine.err != nil {
		return nil, engine.err
	}
	select {
	case turns <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	instance, err := engine.pool.GetInstanceWithContext(ctx)
	if err != nil {
		<-turns
		return nil, cmp.Or(ctx.Err(), err)
	}
	return &sandbox{pdfium: instance, kill: sync.OnceFunc(func() { _ = instance.Kill() })}, nil
}

func (s *sandbox) close() {
	defer func() { <-turns }()
	s.kill()
	// Kill leaves the document's reader in a table that lasts as long as the process.
	if implementation, ok := s.pdfium.GetImplementation().(io.Closer); ok {
		_ = implementation.Close()
	}
}
