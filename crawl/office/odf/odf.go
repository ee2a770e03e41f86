// Package odf reads OpenDocument texts, spreadsheets and presentations.
package odf

import (
	"cmp"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

const (
	contentPart  = "content.xml"
	manifestPart = "META-INF/manifest.xml"
)

// document is what all the parts of a file share.
type document struct {
	file     *pack.Package
	out      *markup.Writer
	styles   *styles
	notes    markup.Notes
	outline  counter             // of numbered headings
	counters map[string]*counter // by a list's ID, and by its style for the last list of that style
	controls map[string]string   // what each form control shows, by its ID
	repeated int                 // the size of all that tables have repeated
	shared   *pack.Element       // the root of styles.xml
}

// MediaType returns the type that a container declares, or "".
func MediaType(file *pack.Package) string {
	if declared := file.Bytes("mimetype"); declared != nil {
		return strings.TrimSpace(string(declared))
	}
	for entry := range file.Tree(manifestPart).Each("file-entry") {
		if entry.Attr("full-path") == "/" {
			return entry.Attr("media-type")
		}
	}
	return ""
}

// Writer returns the function that writes a file of a media type, or nil if that is no OpenDocument type that is read.
func Writer(mediaType string) func(*markup.Writer, *pack.Package) {
	kind, _ := strings.CutPrefix(mediaType, "application/vnd.oasis.opendocument.")
	write := map[string]func(*document){
		"text": (*document).writeText, "spreadsheet": (*document).writeSheets,
		"presentation": (*document).writeSlides, "graphics": (*document).writeSlides,
	}[strings.TrimSuffix(kind, "-template")]
	if write == nil {
		return nil
	}
	return func(out *markup.Writer, file *pack.Package) {
		if file.Tree(manifestPart).Find("encryption-data") != nil {
			file.Fail(pack.Locked())
		}
		file.Require(contentPart)
		d := &document{file: file, out: out, styles: newStyles(), counters: map[string]*counter{}, shared: file.Tree("styles.xml")}
		d.styles.add(d.shared.Child("styles"))
		write(d)
		d.notes.Write(out)
	}
}

func (d *document) writeText() {
	root := d.file.Tree(contentPart)
	d.readControls(root.Child("body", "text", "forms"))
	used := map[string]bool{}
	for style := range root.Child("automatic-styles").Each("style") {
		used[style.Attr("master-page-name")] = true
	}
	for style := range d.shared.Child("styles").Each("style") {
		used[style.Attr("master-page-name")] = true
	}
	var pages []*pack.Element
	for page := range d.shared.Child("master-styles").Each("master-page") {
		if pages == nil || used[page.Attr("name")] {
			pages, used[page.Attr("next-style-name")] = append(pages, page), true
		}
	}
	// The two parts each have automatic styles of their own, with the same names.
	d.styles.add(d.shared.Child("automatic-styles"))
	d.margins(pages, "header")
	d.styles.add(root.Child("automatic-styles"))
	d.flow().blocks(root.Child("body", "text"))
	d.styles.add(d.shared.Child("automatic-styles"))
	d.margins(pages, "footer")
	d.styles.add(root.Child("automatic-styles"))
}

// margins writes the headers or the footers of page styles, each text once. One that is only a page number is left out.
func (d *document) margins(pages []*pack.Element, kind string) {
	written := map[string]bool{}
	for _, page := range pages {
		for _, e := range page.Children {
			text := strings.TrimSpace(e.Content())
			onlyPage := e.Find("page-number") != nil && strings.Trim(text, "0123456789ivx-–/ ") == ""
			if strings.HasPrefix(e.Name, kind) && e.Attr("display") != "false" && !onlyPage && !written[text] {
				written[text] = true
				d.flow().blocks(e)
				d.out.EndLists()
			}
		}
	}
}

// description returns what stands for a frame or shape that has one.
func description(e *pack.Element) string {
	return markup.Picture(cmp.Or(e.Child("desc").Content(), e.Child("title").Content()))
}
