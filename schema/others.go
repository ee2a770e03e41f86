package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// OtherFormats are those in which a page can be read beside its main one.
func OtherFormats() []string {
	return []string{FormatMarkdown, FormatText, FormatHTML, FormatLinks, FormatSEO}
}

// ParseFormats gives each of the names once, in lower case. A name may be several with commas between them. The list is
// nil only if names is. The error completes "formats: ...".
func ParseFormats(names, choices []string) ([]string, error) {
	formats := names[:0:0]
	for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
		switch format := strings.ToLower(strings.TrimSpace(name)); {
		case format == "" || slices.Contains(formats, format):
		case slices.Contains(choices, format):
			formats = append(formats, format)
		case format == FormatJSON:
			return nil, fmt.Errorf("takes %s, not json; leave it out, since a schema or fields give their values beside these", strings.Join(choices, ", "))
		default:
			return nil, fmt.Errorf("takes %s, not %.40q", strings.Join(choices, ", "), name)
		}
	}
	return formats, nil
}

// IsJSON reports whether a page's text in a format is JSON, which is never cut.
func IsJSON(format string) bool {
	return format == FormatJSON || format == FormatLinks || format == FormatSEO
}

// ValueOf returns a page's text in a format as a JSON value.
func ValueOf(format, text string) json.RawMessage {
	if !IsJSON(format) {
		text, _ = marshal(text) // a string always encodes
	}
	return json.RawMessage(text)
}

// With returns a reader whose pages are also read in those of the formats that are among OtherFormats, so that it
// studies what they need too.
func (r *Reader) With(formats []string) *Reader {
	with := *r
	with.others = slices.DeleteFunc(slices.Clone(formats), func(format string) bool { return !slices.Contains(OtherFormats(), format) })
	return &with
}

// Others returns the formats that With has added.
func (r *Reader) Others() []string { return r.others }

// As returns the reader for one of Others. It gives what a reader with only that format would.
func (r *Reader) As(format string) *Reader {
	return &Reader{format: format, view: cmp.Or(r.othersView, r.view), whole: r.whole}
}
