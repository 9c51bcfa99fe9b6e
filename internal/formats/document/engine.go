package document

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// engine is PDFium, compiled from WebAssembly when the process reads its first PDF.
var engine struct {
	cacheDir atomic.Pointer[string]
	pool     pdfium.Pool
	err      error
}

// engineStarted starts the engine once, and returns a channel that is closed when it has.
var engineStarted = sync.OnceValue(func() <-chan struct{} {
	started := make(chan struct{})
	go func() {
		defer close(started)
		engine.pool, engine.err = startEngine(engine.cacheDir.Load())
	}()
	return started
})

// CacheIn keeps the compiled PDF engine in a directory, so that later processes need
// not compile it. It has an effect only before the first PDF is read. Processes may
// share the directory, and one that cannot use it compiles the engine for itself.
// It holds machine code, so nobody else may be able to write to it.
func CacheIn(dir string) { engine.cacheDir.Store(&dir) }

func startEngine(cacheDir *string) (pdfium.Pool, error) {
	if cacheDir != nil {
		if pool, err := compileCached(*cacheDir); err == nil {
			return pool, nil
		}
	}
	return compile(wazero.NewRuntimeConfig())
}

// compileCached holds a lock, so that of processes that start together only one compiles.
func compileCached(dir string) (pdfium.Pool, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close() //nolint:errcheck // the lock ends with the process at the latest
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return nil, err
	}
	return compile(wazero.NewRuntimeConfig().WithCompilationCache(cache))
}

func compile(config wazero.RuntimeConfig) (pdfium.Pool, error) {
	const wasmPageBytes = 64 << 10
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), min(runtime.GOMAXPROCS(0), 4)),
		MaxTotal: maxSandboxes,
		RuntimeConfig: config.
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxSandboxBytes / wasmPageBytes).
			WithCloseOnContextDone(true),
		// Left unset, these would be the host's whole file system and its own streams.
		FSConfig: wazero.NewFSConfig(),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
	})
}
