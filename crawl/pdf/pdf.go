// Package pdf turns PDF files into HTML. PDFium finds the characters and lines, inside a
// WebAssembly sandbox that has no files, bounded memory and a deadline.
package pdf

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// memoryPages bounds a sandbox at 512 MiB, in WebAssembly's pages of 64 KiB.
const memoryPages = 8192

// Document is what a file says.
type Document struct {
	Title string
	// HTML is the markup of the body.
	HTML string
	// Truncated says that a limit left some of the file out.
	Truncated bool
}

// Reader reads each file in a sandbox of its own. It compiles PDFium when it first needs it.
type Reader struct {
	cacheDir  string
	sandboxes int
	// reading is locked for reading by each Read, so that Close can wait for them.
	reading sync.RWMutex

	starting chan struct{} // locks pool, with a wait that can be cancelled
	pool     pdfium.Pool
}

// NewReader reads as many files at once as it has sandboxes. It keeps the compiled code in cacheDir, which saves
// seconds on later starts and may be empty.
func NewReader(cacheDir string, sandboxes int) *Reader {
	return &Reader{cacheDir: cacheDir, sandboxes: sandboxes, starting: make(chan struct{}, 1)}
}

// Close waits for the files that are being read.
func (r *Reader) Close() {
	r.reading.Lock()
	defer r.reading.Unlock()
	if r.pool != nil {
		r.pool.Close()
		r.pool = nil
	}
}

// Read starts the timeout once a sandbox is free and ready. It gives the pages that three quarters of the time
// allowed, and leaves the rest for laying them out.
func (r *Reader) Read(ctx context.Context, file []byte, timeout time.Duration) (Document, error) {
	r.reading.RLock()
	defer r.reading.RUnlock()
	instance, err := r.instance(ctx)
	if err != nil {
		return Document{}, fmt.Errorf("starting the PDF reader: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	defer instance.Close()
	deadline, _ := ctx.Deadline()
	doc, err := readAll(ctx, instance, file, time.Now().Add(time.Until(deadline)/4*3))
	if err != nil && ctx.Err() != nil {
		return Document{}, errcode.New(errcode.Timeout, "the PDF took too long to read; the owner can raise page_seconds")
	}
	return doc, err
}

func (r *Reader) instance(ctx context.Context) (pdfium.Pdfium, error) {
	select {
	case r.starting <- struct{}{}:
		defer func() { <-r.starting }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if r.pool == nil {
		config := wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCloseOnContextDone(true).
			WithMemoryLimitPages(memoryPages)
		if r.cacheDir != "" {
			cache, err := wazero.NewCompilationCacheWithDir(r.cacheDir)
			if err != nil {
				return nil, err
			}
			config = config.WithCompilationCache(cache)
		}
		pool, err := webassembly.Init(webassembly.Config{
			MaxTotal: r.sandboxes, RuntimeConfig: config, Stdout: io.Discard, Stderr: io.Discard,
			FSConfig: wazero.NewFSConfig(), // the default mounts the whole disk
		})
		if err != nil {
			return nil, err
		}
		r.pool = pool
	}
	return r.pool.GetInstanceWithContext(ctx)
}
