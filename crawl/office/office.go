// Package office turns Word, Excel, PowerPoint and OpenDocument files, and CSV, into plain HTML that a page's tree
// can hold. It works in memory, and follows no reference out of the file.
package office

import (
	"bytes"
	"context"
	"errors"
	"path"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/docx"
	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/odf"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
	"github.com/swarmtab/swarmtab/crawl/office/pptx"
	"github.com/swarmtab/swarmtab/crawl/office/xlsx"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Document is a file's content.
type Document struct {
	Title     string // from the file's properties; may be empty
	HTML      string // the body's markup
	Truncated bool
}

var (
	// ErrNotDocument is returned for a sound ZIP file, or any other file, that is no office document.
	ErrNotDocument = errcode.New(errcode.Unreadable, "the file is not an office document")
	// ErrLegacy is wrapped by the error for a .doc, .xls, .xlsb or .ppt file, which names the format.
	ErrLegacy = errcode.New(errcode.Unreadable, "the file is in a binary Office format that cannot be read")
)

// Read tells the format from the file's content.
func Read(ctx context.Context, file []byte) (Document, error) {
	if bytes.HasPrefix(file, []byte(compoundSignature)) {
		return Document{}, compoundError(file)
	}
	if !bytes.HasPrefix(file, []byte("PK\x03\x04")) {
		return Document{}, ErrNotDocument
	}
	container, err := pack.Open(ctx, file)
	if err != nil {
		return Document{}, err
	}
	write, properties := recognize(container)
	if write == nil {
		container.Fail(ErrNotDocument)
		return finish(ctx, nil, container.Err())
	}
	container.CheckParts()
	out := markup.NewWriter(ctx)
	write(out, container)
	title := container.Tree(properties).Find("title").Content()
	doc, err := finish(ctx, out, container.Err())
	if err == nil {
		const longestTitle = 2000 // bytes
		doc.Title = strings.Join(strings.Fields(strings.ToValidUTF8(title[:min(len(title), longestTitle)], "")), " ")
	}
	return doc, err
}

// recognize returns the function that writes a container's content, or nil, and the part that holds its title.
func recognize(container *pack.Package) (write func(*markup.Writer, *pack.Package), properties string) {
	relations := container.Relations("")
	main := relations.First("officeDocument")
	if main == "" {
		return odf.Writer(odf.MediaType(container)), "meta.xml"
	}
	if path.Ext(container.Require(main)) == ".bin" {
		container.Fail(legacy("an Excel binary workbook, .xlsb", ".xlsx"))
	}
	writeMain := map[string]func(*markup.Writer, *pack.Package, string){
		"document": docx.Write, "workbook": xlsx.Write, "presentation": pptx.Write,
	}[container.RootName(main)]
	if writeMain == nil {
		return nil, ""
	}
	return func(out *markup.Writer, file *pack.Package) { writeMain(out, file, main) }, relations.First("core-properties")
}

// finish returns what was written, unless ctx has ended or there is a failure.
func finish(ctx context.Context, out *markup.Writer, failure error) (Document, error) {
	switch err := ctx.Err(); {
	case errors.Is(err, context.DeadlineExceeded):
		return Document{}, errcode.New(errcode.Timeout, "the document took too long to read; the owner can raise page_seconds")
	case err != nil:
		return Document{}, err
	case failure != nil:
		return Document{}, failure
	}
	var doc Document
	if doc.HTML, doc.Truncated = out.Finish(); doc.HTML == "" {
		return Document{}, errcode.New(errcode.Unreadable, "the document holds no text; it may be empty, or have only pictures")
	}
	return doc, nil
}
