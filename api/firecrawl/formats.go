package firecrawl

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema"
)

const markdown = "markdown"

// format is one that a document can have, under the same name.
type format struct {
	ours string
	// blank is its JSON for a page that has no content, if it has any.
	blank string
}

var formats = map[string]format{
	markdown:     {schema.FormatMarkdown, `""`},
	"html":       {schema.FormatHTML, `""`},
	"rawHtml":    {crawl.FormatRawHTML, `""`},
	"links":      {crawl.FormatAllLinks, `[]`},
	"images":     {crawl.FormatImages, `[]`},
	"attributes": {crawl.FormatAttributes, `[]`},
	"screenshot": {ours: crawl.FormatPicture},
	"json":       {ours: schema.FormatJSON},
	"extract":    {ours: schema.FormatJSON},
}

var refusedFormats = map[string]string{
	"summary": needsModel, "question": needsModel, "query": needsModel, "highlights": needsModel, "branding": needsModel,
	"audio": paidService, "video": paidService, "product": paidService, "menu": paidService,
	"changeTracking": notBuilt,
}

func (p *pageOptions) addFormat(name string, value gjson.Result) error {
	kind := typeOf(value)
	if kind == "screenshot@fullPage" {
		kind, p.unused = "screenshot", append(p.unused, name+"'s fullPage")
	}
	if reason, ok := refusedFormats[kind]; ok {
		return invalid(name, "the format %s %s", kind, reason)
	}
	if _, ok := formats[kind]; !ok {
		return invalid(name, "%.100s is not a format; there are markdown, html, rawHtml, links, images, json, screenshot and attributes", value.Raw)
	}
	if !slices.Contains(p.formats, kind) {
		p.formats = append(p.formats, kind)
	}
	return p.details(name, value, map[string]options{
		"json":       p.jsonOptions(),
		"screenshot": {"fullPage": p.warned, "quality": p.warned, "viewport": p.warned},
		"attributes": {"selectors": each(p.addAttribute)},
	}[kind])
}

func (p *pageOptions) jsonOptions() options {
	prompt := func(_ string, value gjson.Result) error {
		p.prompted = p.prompted || !isEmpty(value, emptyDepth)
		return nil
	}
	return options{"schema": p.setSchema, "prompt": prompt, "systemPrompt": prompt, "checkPromptInjection": refused(needsModel), "agent": refused(needsModel)}
}

func (p *pageOptions) setSchema(name string, value gjson.Result) error {
	switch {
	case isEmpty(value, 1):
		return nil
	case p.schema != nil && string(p.schema) != value.Raw:
		return invalid(name, "only one schema may be given")
	}
	p.schema = json.RawMessage(value.Raw)
	return nil
}

func (p *pageOptions) addAttribute(name string, value gjson.Result) error {
	var asked crawl.Attribute
	err := p.read(name, value, options{"selector": text(&asked.Selector), "attribute": text(&asked.Attribute)})
	p.attributes = append(p.attributes, asked)
	return err
}

// chooseFormats makes one of the formats the rows' main one, and has the rest read beside it.
func (p *pageOptions) chooseFormats(page *crawl.PageOptions) error {
	if len(p.formats) == 0 {
		p.formats = []string{markdown}
	}
	var wanted []string
	for _, name := range p.formats {
		wanted = append(wanted, formats[name].ours)
	}
	if err := cmp.Or(p.applySchema(page, slices.Contains(wanted, schema.FormatJSON)), p.applyAttributes(page, wanted)); err != nil {
		return err
	}
	page.Format = p.mainFormat(wanted)
	page.Formats = append(slices.DeleteFunc(wanted, func(ours string) bool { return ours == page.Format }), crawl.FormatMetadata)
	return nil
}

// mainFormat is the one without which a row has no other.
func (p *pageOptions) mainFormat(wanted []string) string {
	mains := []string{schema.FormatJSON, schema.FormatMarkdown, schema.FormatHTML}
	ofWholePage := func(format string) bool { return !slices.Contains(mains, format) }
	if len(p.include) > 0 && slices.ContainsFunc(wanted, ofWholePage) {
		mains = mains[:1] // the text fails where includeTags matches nothing
	}
	for _, main := range mains {
		if slices.Contains(wanted, main) {
			return main
		}
	}
	return schema.FormatSEO // the smallest, for rows that are wanted only for their other formats
}

func (p *pageOptions) applySchema(page *crawl.PageOptions, wanted bool) error {
	switch {
	case wanted && p.schema == nil:
		return invalid("formats", "json %s", needsSchema)
	case wanted && p.prompted:
		p.warnings = append(p.warnings, "The prompt was ignored: Swarmtab fills the schema with no model.")
	case !wanted && (p.schema != nil || p.prompted):
		p.warnings = append(p.warnings, "The schema or prompt was ignored, since formats does not name json.")
	}
	if wanted {
		page.Schema = p.schema
	}
	return nil
}

func (p *pageOptions) applyAttributes(page *crawl.PageOptions, wanted []string) error {
	if page.Attributes = p.attributes; len(p.attributes) == 0 && slices.Contains(wanted, crawl.FormatAttributes) {
		return invalid("formats", "attributes needs selectors, each with a selector and an attribute")
	}
	return nil
}
