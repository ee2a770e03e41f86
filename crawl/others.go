package crawl

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/pattern"
)

const (
	maxAttributes = 200
	// errorHeadBytes is how much of an error page is parsed for its metadata. That is too little to wait for a parser.
	errorHeadBytes = 64 << 10
)

var errNoPicture = errcode.New(errcode.NotFound, "the browser does not show this kind of file")

// An other is a page in one of PageOptions.Formats.
type other struct {
	format string
	// value is the JSON of a format that cannot be cut. Any other has text.
	value []byte
	text  string
}

func (o other) encoded() []byte {
	if o.value != nil {
		return o.value
	}
	return marshal(o.text)
}

func (p *Plan) compileOthers() (err error) {
	page := &p.spec.Page
	choices := append(schema.OtherFormats(), FormatRawHTML, FormatAllLinks, FormatImages, FormatPicture, FormatAttributes, FormatMetadata)
	if page.Formats, err = schema.ParseFormats(page.Formats, choices); err != nil {
		return badArg("formats", "%v", err)
	}
	if len(page.Attributes) > maxAttributes {
		return badArg("attributes", "may hold at most %d selectors, not %d", maxAttributes, len(page.Attributes))
	}
	var budget pattern.Budget
	for i, asked := range page.Attributes {
		attribute, err := schema.CompileAttribute(fmt.Sprintf("attributes[%d]", i), asked.Selector, asked.Attribute, &budget)
		if err != nil {
			return err
		}
		p.attributes = append(p.attributes, attribute)
	}
	return nil
}

// gives reports whether rows have a format, as their main one or beside it.
func (p *Plan) gives(format string) bool {
	return p.format == format || slices.Contains(p.spec.Page.Formats, format)
}

// givesValuesAlone reports whether nothing of a page's body is wanted but a schema's values.
func (p *Plan) givesValuesAlone() bool {
	return p.format == formatJSON && !slices.ContainsFunc(p.spec.Page.Formats, func(format string) bool { return format != FormatMetadata })
}

// readOthers reads the page in each of PageOptions.Formats. One that cannot be read costs the row only a warning. text is
// the page in its main format, whole.
func (j *job) readOthers(row *Row, text string, p *load.Content, reader *schema.Reader) (others []other) {
	for _, format := range j.spec.Page.Formats {
		o, err := other{format: format}, error(nil)
		switch {
		case format != j.format:
			o, err = j.readOther(format, p.AsWritten(), reader)
		case schema.IsJSON(format):
			o.value = []byte(text)
		default:
			o.text = text
		}
		if err != nil {
			row.Warnings = append(row.Warnings, Warning{"format_missing", fmt.Sprintf("formats has no %s: %v.", format, err)})
			continue
		}
		o.text = j.withinMaxChars(row, o.text)
		others = append(others, o)
	}
	return others
}

func (j *job) readOther(format string, p *load.Content, reader *schema.Reader) (o other, err error) {
	o.format = format
	switch format {
	case FormatRawHTML:
		o.text, err = sourceOf(p)
	case FormatPicture:
		if p.Screenshot == nil {
			return o, errNoPicture
		}
		o.value = marshal("data:" + http.DetectContentType(p.Screenshot) + ";base64," + base64.StdEncoding.EncodeToString(p.Screenshot))
	case FormatMetadata:
		o.value = marshal(metadataOf(p, p.Doc))
	case FormatAllLinks:
		o.value, err = jsonOf(p, content.LinkAddresses)
	case FormatImages:
		o.value, err = jsonOf(p, content.ImageAddresses)
	case FormatAttributes:
		o.value, err = jsonOf(p, j.attributesOf)
	default:
		var output schema.Output
		if output, err = readContent(p, reader.As(format), 0); schema.IsJSON(format) {
			o.value = []byte(output.Text)
		} else {
			o.text = output.Text
		}
	}
	return o, err
}

func jsonOf[Value any](p *load.Content, read func(*dom.Document) Value) ([]byte, error) {
	doc, err := p.Document()
	if err != nil {
		return nil, err
	}
	return marshal(read(doc)), nil
}

// sourceOf gives a document that is neither HTML nor text as the HTML that it was turned into.
func sourceOf(p *load.Content) (string, error) {
	if p.Doc != nil {
		return dom.DecodeHTML(p.Body, p.ContentType)
	}
	whole, err := schema.Compile(schema.Options{Format: schema.FormatHTML})
	if err != nil {
		return "", err
	}
	output, err := readContent(p, whole, 0)
	return output.Text, err
}

func (p *Plan) attributesOf(doc *dom.Document) []Attribute {
	found := append([]Attribute{}, p.spec.Page.Attributes...)
	for i, attribute := range p.attributes {
		found[i].Values = attribute.Values(doc)
	}
	return found
}

// metadataOf takes a nil doc for a page that is not HTML.
func metadataOf(p *load.Content, doc *dom.Document) Metadata {
	m := Metadata{ContentType: abridged(cmp.Or(p.Header.Get("Content-Type"), p.ContentType))}
	if doc == nil {
		return m
	}
	seo := content.SEO(doc)
	m.Description, m.Language, m.Keywords, m.Robots = seo.Description, seo.Lang, seo.Keywords, seo.Robots
	m.OGTitle, m.OGDescription = seo.OpenGraph["og:title"], seo.OpenGraph["og:description"]
	if image := seo.OpenGraph["og:image"]; image != "" {
		m.OGImage, _ = doc.Resolve(image)
	}
	return m
}

// encodeFailure gives a failed page no format but its metadata, if it answered at all.
func (j *job) encodeFailure(row Row, p *load.Content, failure error) encodedRow {
	if p.Status == 0 || !j.gives(FormatMetadata) {
		return encodeRow(row, failure)
	}
	var doc *dom.Document
	if p.Kind == fetch.HTML {
		doc, _ = dom.Parse(p.Body[:min(len(p.Body), errorHeadBytes)], p.ContentType, p.URL.String()) // without it, less is known
	}
	if doc != nil {
		row.Title = abridged(doc.Title())
	}
	row.Formats = formatsOf([]other{{format: FormatMetadata, value: marshal(metadataOf(p, doc))}})
	return encodeRow(row, failure)
}
