// Package pdf takes the text out of PDF files. PDFium does the work inside a
// WebAssembly sandbox that has no files, bounded memory and a deadline.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// memoryPages bounds a sandbox at 512 MiB, in WebAssembly's pages of 64 KiB.
	memoryPages = 8192
	// maxTextBytes ends the reading a little past what a row can hold.
	maxTextBytes = 4 << 20
)

// Document is a file's text, with a blank line between pages.
type Document struct {
	Title, Text string
	// HTML is the markup of the body.
	HTML      string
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

// Read starts the timeout once a sandbox is free and ready.
func (r *Reader) Read(ctx context.Context, file []byte, timeout time.Duration) (Document, error) {
	r.reading.RLock()
	defer r.reading.RUnlock()
	instance, err := r.instance(ctx)
	if err != nil {
		return Document{}, fmt.Errorf("starting the PDF reader: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	killed := make(chan struct{})
	spare := context.AfterFunc(ctx, func() {
		_ = instance.Kill()
		close(killed)
	})
	doc, err := readAll(instance, file)
	if !spare() {
		<-killed
		return Document{}, errcode.New(errcode.Timeout, "the PDF took too long to read; the owner can raise page_seconds")
	}
	instance.Close()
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

func readAll(instance pdfium.Pdfium, file []byte) (Document, error) {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &file})
	if err != nil {
		return Document{}, unreadable(err)
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return Document{}, unreadable(err)
	}
	var doc Document
	if title, err := instance.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: opened.Document, Tag: "Title"}); err == nil {
		doc.Title = title.Value
	}
	// PDFium marks a hyphen at the end of a line with U+0002 or U+FFFE.
	tidy := strings.NewReplacer("\r\n", "\n", "\x02", "-", "\ufffe", "-")
	var text strings.Builder
	for index := range count.PageCount {
		if doc.Truncated = text.Len() > maxTextBytes; doc.Truncated {
			break
		}
		page, err := instance.GetPageText(&requests.GetPageText{
			Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: index}},
		})
		if err != nil {
			return Document{}, unreadable(err)
		}
		text.WriteString(tidy.Replace(page.Text) + "\n\n")
	}
	if doc.Text = strings.TrimSpace(text.String()); doc.Text == "" {
		return Document{}, errcode.New(errcode.Unreadable, "the PDF holds no text; its pages may be scanned images")
	}
	var body strings.Builder
	for line := range strings.Lines(doc.Text) {
		if line = strings.TrimSpace(line); line != "" {
			body.WriteString("<p>" + html.EscapeString(line) + "</p>\n")
		}
	}
	doc.HTML = body.String()
	return doc, nil
}

func unreadable(err error) error {
	if errors.Is(err, pdferrors.ErrPassword) {
		return errcode.New(errcode.Unreadable, "the PDF is protected by a password")
	}
	return errcode.New(errcode.Unreadable, "the PDF is damaged")
}
