package pdf

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/crawl/pdf/layout"
)

const (
	maxPageAnnotations = 5000
	// maxPageLinks and maxLinkBytes leave the text of further or longer links plain.
	maxPageLinks = 500
	maxLinkBytes = 4096
	// fieldSize is the size in points at which a field's value is taken to be written.
	fieldSize = 10
	// formInfoBytes is more than the size of FPDF_FORMFILLINFO.
	formInfoBytes = 512
)

// PDFium's kinds of annotation and of field, and their flags.
const (
	linkAnnotation   = 2
	widgetAnnotation = 20
	hiddenAnnotation = 1 << 1

	checkBox      = 2
	radioButton   = 3
	comboBox      = 4
	listBox       = 5
	textField     = 6
	passwordField = 1 << 13
)

type link struct {
	layout.Box
	address string
}

func linkAt(links []link, glyph layout.Box) string {
	for i := range links {
		if links[i].HoldsMiddleOf(glyph) {
			return links[i].address
		}
	}
	return ""
}

// openForm gives PDFium no callbacks, only the version of the structure that would hold them.
func (f *file) openForm() {
	if f.ok("FPDF_GetFormType", f.document) {
		info := make([]byte, formInfoBytes)
		info[0] = 1
		f.stateKey = f.store([]byte("AS\x00"))
		f.form = f.get("FPDFDOC_InitFormFillEnvironment", f.document, f.store(info))
	}
}

// annotations gives a page's links to the web, and the values of its fields as text that stands in them.
func (f *file) annotations(page handle) (links []link, values []layout.Glyph) {
	count := f.count("FPDFPage_GetAnnotCount", page)
	f.truncated = f.truncated || count > maxPageAnnotations
	for i := range min(count, maxPageAnnotations) {
		annotation := f.get("FPDFPage_GetAnnot", page, i)
		switch kind := f.get("FPDFAnnot_GetSubtype", annotation); {
		case kind == linkAnnotation && len(links) < maxPageLinks:
			if address := f.address(annotation); address != "" {
				links = append(links, link{f.boxOf(annotation), address})
			}
		case kind == widgetAnnotation && f.form != 0 && len(values) <= maxPageGlyphs:
			values = append(values, writtenIn(f.boxOf(annotation), f.value(annotation))...)
		}
		f.call("FPDFPage_CloseAnnot", annotation)
	}
	return links, values
}

func (f *file) boxOf(annotation handle) layout.Box {
	f.call("FPDFAnnot_GetRect", annotation, f.scratch)
	return f.rect()
}

func (f *file) address(annotation handle) string {
	action := f.get("FPDFLink_GetAction", f.get("FPDFAnnot_GetLink", annotation))
	if action == 0 {
		return ""
	}
	address := strings.TrimSpace(f.text("FPDFAction_GetURIPath", f.document, action))
	parsed, err := url.Parse(address)
	if err != nil || len(address) > maxLinkBytes || !slices.Contains([]string{"", "http", "https", "mailto", "tel", "ftp"}, parsed.Scheme) {
		return ""
	}
	return address
}

func (f *file) value(widget handle) string {
	if f.get("FPDFAnnot_GetFlags", widget)&hiddenAnnotation != 0 {
		return ""
	}
	switch f.get("FPDFAnnot_GetFormFieldType", f.form, widget) {
	case checkBox, radioButton:
		if state := f.wideText("FPDFAnnot_GetStringValue", widget, f.stateKey); state != "" && state != "Off" {
			return "☑"
		}
		return "☐"
	case comboBox, listBox:
		if chosen := f.chosenOptions(widget); chosen != "" {
			return chosen
		}
	case textField:
		if f.get("FPDFAnnot_GetFormFieldFlags", f.form, widget)&passwordField != 0 {
			return ""
		}
	default:
		return ""
	}
	return f.wideText("FPDFAnnot_GetFormFieldValue", f.form, widget)
}

// chosenOptions gives the labels that a person sees, since a choice's value may be a code.
func (f *file) chosenOptions(widget handle) string {
	var labels []string
	for i := range f.count("FPDFAnnot_GetOptionCount", f.form, widget) {
		if f.ok("FPDFAnnot_IsOptionSelected", f.form, widget, i) {
			labels = append(labels, f.wideText("FPDFAnnot_GetOptionLabel", f.form, widget, i))
		}
	}
	return strings.Join(labels, ", ")
}

// writtenIn sets a value on the first line of its field, narrow enough to fit.
func writtenIn(field layout.Box, value string) []layout.Glyph {
	width := min(fieldSize/2, field.Width()/float64(utf8.RuneCountInString(value)+1))
	x, base := field.Left+width/2, field.Top+min(field.Height()/2, fieldSize)+0.35*fieldSize
	var glyphs []layout.Glyph
	spaced := true
	for _, r := range value {
		if !unicode.IsSpace(r) {
			glyphs = append(glyphs, layout.Glyph{
				Rune: r, Box: layout.Between(x, base-fieldSize, x+width, base), X: x, Y: base, Size: fieldSize, Spaced: spaced,
			})
		}
		x, spaced = x+width, unicode.IsSpace(r)
	}
	return glyphs
}
