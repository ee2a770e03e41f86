package pdf

import (
	"context"
	"time"

	"github.com/klippa-app/go-pdfium"

	"github.com/swarmtab/swarmtab/crawl/pdf/layout"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Reading stops at these limits, and the Document says so.
const (
	maxPages = 5000
	// maxGlyphs is a little more than a row can hold. Spaces are not counted.
	maxGlyphs     = 4_000_000
	maxPageGlyphs = 250_000
)

// The values of FPDF_GetLastError that mean a locked file.
const (
	errPassword = 4
	errSecurity = 5
)

// file is an open PDF.
type file struct {
	*sandbox
	document handle
	// form is 0 for a file with no form.
	form handle
	// stateKey is the name under which a box or button says which of its looks is shown.
	stateKey  handle
	truncated bool
}

// readAll starts no further page after stop.
func readAll(ctx context.Context, instance pdfium.Pdfium, data []byte, stop time.Time) (Document, error) {
	f := file{sandbox: enter(ctx, instance)}
	if f.document = f.get("FPDF_LoadMemDocument", f.store(data), uint64(len(data)), 0); f.document == 0 {
		if cause := f.get("FPDF_GetLastError"); cause == errPassword || cause == errSecurity {
			return Document{}, errcode.New(errcode.Unreadable, "the PDF is protected by a password")
		}
		return Document{}, f.damaged()
	}
	f.openForm()
	title := f.wideText("FPDF_GetMetaText", f.document, f.store([]byte("Title\x00")))

	var pages layout.Document
	var glyphs, loaded int
	for index := range f.count("FPDF_GetPageCount", f.document) {
		if index == maxPages || glyphs >= maxGlyphs || glyphs > 0 && time.Now().After(stop) {
			pages.Stop()
			f.truncated = true
			break
		}
		page := f.page(index)
		if f.err != nil {
			break
		}
		if !page.Damaged {
			loaded++
		}
		glyphs += len(page.Glyphs)
		pages.Add(page)
	}
	switch {
	case f.err != nil || loaded == 0:
		return Document{}, f.damaged()
	case glyphs == 0:
		return Document{}, errcode.New(errcode.Unreadable, "the PDF holds no text; its pages may be scanned images")
	}
	markup, cut, err := pages.HTML(ctx)
	return Document{Title: title, HTML: markup, Truncated: f.truncated || cut}, err
}

func (f *file) damaged() error {
	if f.err != nil {
		return errcode.New(errcode.Unreadable, "the PDF is damaged, or needs more than 512 MiB of memory")
	}
	return errcode.New(errcode.Unreadable, "the PDF is damaged")
}

func (f *file) page(index uint64) layout.Page {
	page := f.get("FPDF_LoadPage", f.document, index)
	if page == 0 {
		return layout.Page{Damaged: true}
	}
	defer f.call("FPDF_ClosePage", page)
	f.call("FPDF_GetPageBoundingBox", page, f.scratch)
	out := layout.Page{Bounds: f.rect()}
	links, values := f.annotations(page)
	out.Glyphs = append(f.glyphs(page, links), values...)
	if len(out.Glyphs) > maxPageGlyphs {
		out.Glyphs, f.truncated = out.Glyphs[:maxPageGlyphs], true
	}
	out.Cropped = f.ok("FPDFPage_GetCropBox", page, f.slot(0), f.slot(1), f.slot(2), f.slot(3))
	f.drawings(page, &out)
	return out
}

// rect reads two opposite corners from the first slots. A PDF's y runs up the page and layout's runs down.
func (f *file) rect() layout.Box {
	return layout.Between(f.float(0), -f.float(1), f.float(2), -f.float(3))
}
