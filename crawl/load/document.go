package load

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/office"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// unpackedRatio is about how much more markup an office file holds than its size.
const unpackedRatio = 10

// decodeText leaves a text as it is, but for CSV from which values are wanted.
func (l *Loader) decodeText(ctx context.Context, c *Content) (err error) {
	if c.Text, err = dom.DecodeText(c.Body, c.ContentType); err != nil || !l.options.Extracts || !c.mayBeCSV() {
		return err
	}
	return l.convert(ctx, c, func(ctx context.Context) (office.Document, error) { return office.ReadCSV(ctx, c.Text) })
}

func (c *Content) mayBeCSV() bool {
	return fetch.MayBeCSV(c.ContentType, fetch.FileName(c.Header, c.URL.Path))
}

func (l *Loader) decodePDF(ctx context.Context, c *Content) error {
	release, err := l.awaitRoom(ctx, c, l.env.Shared.pdfTurns, 1, "the PDF reader")
	if err != nil {
		return err
	}
	file, err := func() (office.Document, error) {
		defer release()
		file, err := l.env.Shared.pdf.Read(ctx, c.Body, l.timeLeft(c))
		return office.Document{Title: file.Title, HTML: file.HTML, Truncated: file.Truncated}, err
	}()
	if err != nil {
		return err
	}
	return l.parseDocument(ctx, c, file)
}

// decodeOffice gives a file in an old binary format as any other that has no text: by its type alone.
func (l *Loader) decodeOffice(ctx context.Context, c *Content) error {
	if len(c.Body) == 0 && c.Status == http.StatusNoContent {
		return nil
	}
	media := fetch.MediaType(c.ContentType)
	err := l.convert(ctx, c, func(ctx context.Context) (office.Document, error) {
		file, err := office.Read(ctx, c.Body)
		if errors.Is(err, office.ErrNotDocument) && c.mayBeCSV() && !bytes.HasPrefix(c.Body, []byte("PK\x03\x04")) {
			return readExport(ctx, c)
		}
		return file, err
	})
	oldType := media == "application/msword" || media == "application/vnd.ms-powerpoint" || strings.HasSuffix(media, "excel")
	if oldType && (errors.Is(err, office.ErrLegacy) || errors.Is(err, office.ErrNotDocument)) {
		c.Text, err = fmt.Sprintf("[%.100s file of %d bytes: in an old format, not read]", media, len(c.Body)), nil
	}
	return err
}

// readExport reads the text that sites label as a spreadsheet, so that one opens it: CSV, or a table in HTML.
func readExport(ctx context.Context, c *Content) (office.Document, error) {
	text, err := dom.DecodeText(c.Body, c.ContentType)
	switch start := strings.TrimSpace(text); {
	case err != nil:
		return office.Document{}, err
	case strings.ContainsRune(text, 0), strings.Contains(text, "<Workbook"): // binary, or Excel 2003's XML
		return office.Document{}, office.ErrNotDocument
	case strings.HasPrefix(start, "<") && strings.Contains(strings.ToLower(text), "<table"):
		return office.Document{HTML: text}, nil
	}
	return office.ReadCSV(ctx, text)
}

// convert runs read with a parser's room, and within the page's time.
func (l *Loader) convert(ctx context.Context, c *Content, read func(context.Context) (office.Document, error)) error {
	if err := l.awaitParser(ctx, c, len(c.Body)*unpackedRatio); err != nil {
		return err
	}
	timed, cancel := context.WithTimeout(ctx, l.timeLeft(c))
	defer cancel()
	file, err := read(timed)
	switch {
	case err == nil:
		return l.parseDocument(ctx, c, file)
	case timed.Err() != nil && ctx.Err() == nil:
		return errcode.New(errcode.Timeout, "the document could not be read in time; the owner can raise page_seconds")
	}
	return err
}

func (l *Loader) parseDocument(ctx context.Context, c *Content, file office.Document) (err error) {
	if err := l.awaitParser(ctx, c, len(file.HTML)); err != nil {
		return err
	}
	c.Truncated = file.Truncated
	c.setTitle(file.Title)
	c.converted, err = c.treeOf(file.HTML)
	return err
}

// treeOf parses the body of a page that came in another format.
func (c *Content) treeOf(body string) (*dom.Document, error) {
	doc, err := dom.ParseString("<!doctype html><title>"+html.EscapeString(c.Title)+"</title><body>"+body, c.address())
	if err == nil {
		doc.AllContent, doc.Partial = true, c.Truncated
	}
	return doc, err
}
