// Package schema reads a parsed page in the format that a caller asked for:
// its content as Markdown or text, its links, or the values of a JSON Schema,
// each with its source. It does no I/O, uses no model, and gives the same bytes
// for the same input.
package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/learn"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// The formats in which a page can be read.
const (
	FormatMarkdown = "markdown"
	FormatText     = "text"
	FormatHTML     = "html"
	FormatLinks    = "links"
	FormatSEO      = "seo"
	FormatJSON     = "json"
)

// Options say how pages are read. The zero value gives the main content as Markdown.
type Options struct {
	Format          string          `json:"format,omitempty"`
	Schema          json.RawMessage `json:"schema,omitempty"`
	Fields          json.RawMessage `json:"fields,omitempty"`
	Items           string          `json:"items,omitempty"`
	MainOnly        *bool           `json:"main_only,omitempty"` // nil means true
	Selector        string          `json:"selector,omitempty"`
	ExcludeSelector string          `json:"exclude_selector,omitempty"`
	// LinkTargets, if false, leaves links' addresses and images out of Markdown.
	LinkTargets *bool `json:"link_targets,omitempty"`
	// MinConfidence leaves out the values whose confidence is lower.
	MinConfidence *float64 `json:"min_confidence,omitempty"`
}

// A Reader reads pages by one set of options. It is safe for concurrent use.
type Reader struct {
	format string
	others []string // set by With
	view   *content.View
	whole  *content.View // the view without MainOnly
	scope  scope
	root   *shape.Field // the shape of the data, for the json format
	rules  *learn.Rules // set by Taught
	css    *cssFields   // set when fields were given in place of a schema

	minConfidence float64
	known         evidence.Knowledge // set by Knowing
	othersView    *content.View      // set by Knowing
}

// Output is a page as it was read.
type Output struct {
	Text     string    // for json, links and seo, their JSON
	Envelope *Envelope // for json
	// Data is the envelope's, decoded, and Notes are by JSON pointer.
	Data  any
	Notes map[string]Note
}

// Compile checks the options once, for any number of pages. Its errors are *ArgError.
func Compile(o Options) (*Reader, error) {
	o.Schema, o.Fields = given(o.Schema), given(o.Fields)
	format, err := formatOf(o)
	if err != nil {
		return nil, err
	}
	r := &Reader{format: format}
	if r.view, err = compileView(o); err != nil {
		return nil, err
	}
	o.MainOnly = new(false)
	if r.whole, err = compileView(o); err != nil {
		return nil, err
	}
	if r.scope, err = compileScope(o); err != nil {
		return nil, err
	}
	if r.minConfidence, err = minConfidenceOf(o, format); err != nil {
		return nil, err
	}
	switch {
	case o.Schema != nil:
		if r.root, err = shape.Compile(o.Schema); err != nil {
			return nil, &ArgError{"schema", err.Error()}
		}
	case o.Fields != nil:
		if r.css, err = compileCSS(o.Fields, o.Items); err != nil {
			return nil, err
		}
		r.root = r.css.shape()
	}
	return r, nil
}

// given returns raw without a byte-order mark, or nil when it is absent or null.
func given(raw json.RawMessage) json.RawMessage {
	raw = bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\ufeff")))
	if len(raw) == 0 || string(raw) == "null" {
		return nil
	}
	return raw
}

func formatOf(o Options) (string, error) {
	formats := []string{FormatMarkdown, FormatText, FormatHTML, FormatLinks, FormatSEO, FormatJSON}
	format := strings.ToLower(o.Format)
	extracts := o.Schema != nil || o.Fields != nil
	switch {
	case format != "" && !slices.Contains(formats, format):
		return "", &ArgError{"format", fmt.Sprintf("%q is not one of %s", o.Format, strings.Join(formats, ", "))}
	case o.Schema != nil && o.Fields != nil:
		return "", &ArgError{"schema", "cannot be combined with fields; give a JSON Schema or CSS fields, not both"}
	case o.Items != "" && o.Fields == nil:
		return "", &ArgError{"items", "needs fields, which say what to take from each item; with a schema, use an array"}
	case extracts && format != "" && format != FormatJSON:
		return "", &ArgError{"format", fmt.Sprintf("%q cannot be combined with schema or fields, which give json; leave format out", o.Format)}
	case extracts:
		return FormatJSON, nil
	case format == FormatJSON:
		return "", &ArgError{"format", "json needs a schema or fields to say what to extract"}
	case format == "":
		return FormatMarkdown, nil
	}
	return format, nil
}

func minConfidenceOf(o Options, format string) (float64, error) {
	switch least := *cmp.Or(o.MinConfidence, new(float64)); {
	case !(least >= 0 && least <= 1):
		return 0, &ArgError{"min_confidence", fmt.Sprintf("must be from 0 to 1, such as 0.9, not %v", least)}
	case least > 0 && format != FormatJSON:
		return 0, &ArgError{"min_confidence", "needs a schema, since only extracted values have a confidence"}
	default:
		return least, nil
	}
}

func compileView(o Options) (*content.View, error) {
	view, err := content.Compile(content.Options{
		MainOnly: o.MainOnly == nil || *o.MainOnly, Selector: o.Selector, ExcludeSelector: o.ExcludeSelector,
		WordsOnly: o.LinkTargets != nil && !*o.LinkTargets,
	})
	if bad, ok := errors.AsType[*content.SelectorError](err); ok {
		return nil, &ArgError{bad.Arg, bad.Problem}
	}
	return view, err
}

// Format returns the format in which pages are read, never "".
func (r *Reader) Format() string { return r.format }

// Shape returns the shape of the data, or nil for a format other than json.
func (r *Reader) Shape() *shape.Field { return r.root }

// WantsAbsoluteURLs reports whether the schema has a field that a relative link cannot fill.
func (r *Reader) WantsAbsoluteURLs() bool { return r.root != nil && wantsAbsoluteURLs(r.root) }

func wantsAbsoluteURLs(f *shape.Field) bool {
	return f.Format == "uri" || f.Format == "iri" || f.Item != nil && wantsAbsoluteURLs(f.Item) || slices.ContainsFunc(f.Fields, wantsAbsoluteURLs)
}

// Read reads one page. An incomplete envelope carries up to contextChars
// characters of the page's text.
func (r *Reader) Read(doc *dom.Document, contextChars int) (Output, error) {
	var text string
	var err error
	view := r.viewOf(doc)
	switch r.format {
	case FormatJSON:
		return r.extractAroundFrames(doc, contextChars)
	case FormatText:
		text, err = view.Text(doc)
	case FormatHTML:
		text, err = view.HTML(doc)
	case FormatLinks:
		var links []content.Link
		if links, err = view.Links(doc); err == nil {
			text, err = marshal(links)
		}
	case FormatSEO:
		text, err = marshal(content.SEO(doc))
	default:
		text, err = view.Markdown(doc)
	}
	return Output{Text: text}, err
}

func (r *Reader) viewOf(doc *dom.Document) *content.View {
	if doc.AllContent {
		return r.whole
	}
	return r.view
}

// marshal writes compact JSON that leaves <, > and & as they are.
func marshal(v any) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return strings.TrimSuffix(out.String(), "\n"), err
}
