// Package saved finds the pages in what people have saved: HTML, MHTML, PDF, office, CSV and WARC files, gzipped or not,
// and folders of them. It tells a file's kind by its content, and CSV by its name.
package saved

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxUnpackedBytes bounds a page that was gzipped or is in an MHTML file. A plain file has the parser's own limit.
const maxUnpackedBytes = 32 << 20

// A file is open, and its kind is known.
type file struct {
	io.Closer
	name string
	kind kind
	// content is decompressed, and start is a copy of its first bytes.
	content io.Reader
	start   []byte
	// maxBytes bounds content that is one page.
	maxBytes int
}

func openFile(path string) (*file, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return identify(source, path), nil
}

// identify leaves any error in reading to whoever reads the content.
func identify(source io.ReadCloser, path string) *file {
	f := &file{Closer: source, name: strings.TrimSuffix(strings.ToLower(path), ".gz"), maxBytes: dom.MaxBytes}
	if f.peek(source); f.kind != gzipKind {
		return f
	}
	f.maxBytes = maxUnpackedBytes
	if unzipped, err := gzip.NewReader(f.content); err != nil {
		f.peek(failing{err})
	} else {
		f.peek(unzipped)
	}
	return f
}

func (f *file) peek(source io.Reader) {
	buffered := bufio.NewReaderSize(source, 64<<10)
	start, err := buffered.Peek(startBytes)
	f.start, f.kind, f.content = append([]byte(nil), start...), kindOf(start, f.name), buffered
	if err != nil {
		f.content = io.MultiReader(io.LimitReader(buffered, int64(len(start))), failing{err})
	}
}

// failing is a reader that gives only its error.
type failing struct{ error }

func (f failing) Read([]byte) (int, error) { return 0, f.error }

// page reads a file that holds one page. Its URL is the address that the file states, or else empty. An error has a code.
func (f *file) page() (*kept.Page, error) {
	reply := kept.Reply{Status: http.StatusOK, ContentType: "text/html"}
	var err error
	switch f.kind {
	case textKind:
		reply.Body, err = readBounded(f.content, f.maxBytes)
	case csvKind:
		reply.ContentType = "text/csv"
		reply.Body, err = readBounded(f.content, f.maxBytes)
	case officeKind:
		reply.ContentType = fetch.OfficeType(f.start, f.name)
		reply.Body, err = readBounded(f.content, f.maxBytes)
	case pdfKind:
		reply.ContentType = "application/pdf"
		reply.Body, err = readBounded(f.content, f.maxBytes)
	case mhtmlKind:
		err = readMHTML(f.content, &reply)
	case archiveKind:
		err = errcode.New(errcode.Unreadable, "the file is a WARC file, and not one page")
	default:
		err = errcode.Errorf(errcode.Unreadable, "the file is %s; only HTML, MHTML, PDF, DOCX, XLSX, PPTX, OpenDocument, CSV and WARC files are read, gzipped or not", f.kind)
	}
	switch {
	case err == nil:
		return &kept.Page{URL: reply.URL, FinalURL: reply.URL, Replies: []kept.Reply{reply}}, nil
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return nil, errcode.New(errcode.Unreadable, "the file ends too soon")
	case errcode.Of(err) == "":
		return nil, errcode.Errorf(errcode.Unreadable, "the file cannot be read: %.200s", err)
	}
	return nil, err
}

func readBounded(source io.Reader, maxBytes int) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(source, int64(maxBytes)+1))
	if len(body) > maxBytes {
		return nil, errcode.Errorf(errcode.TooLarge, "the page is larger than %d MiB", maxBytes>>20)
	}
	return body, err
}
