package catalog

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema"
)

const (
	// shownFormatsBytes is the most of a row's formats that a reply's text repeats whole.
	shownFormatsBytes = 400 << 10
	// scrapeReplyBytes leaves room in a reply for the formats in its text, and for what a row says of its page.
	scrapeReplyBytes = tool.MaxReplyBytes - shownFormatsBytes - 64<<10
)

// formatList is an argument that names formats to be given beside the main one.
type formatList []string

// UnmarshalJSON implements json.Unmarshaler.
func (l *formatList) UnmarshalJSON(raw []byte) (err error) {
	var names []string
	if json.Unmarshal(raw, &names) != nil {
		return errors.New(`must be a list of names, such as ["markdown","links"]`)
	}
	*l, err = schema.ParseFormats(names, schema.OtherFormats())
	return err
}

// textsOf gives each of a row's formats as it is when it is the main one.
func textsOf(row crawl.Row) map[string]string {
	texts := map[string]string{}
	for format, value := range row.Formats {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		texts[format] = text
	}
	return texts
}

// formatsText shows a row's formats to a model, but for one that repeats the row's text.
func formatsText(row crawl.Row) string {
	texts, size := textsOf(row), 0
	maps.DeleteFunc(texts, func(format, text string) bool { return format == row.Format && text == row.Text })
	for _, text := range texts {
		size += tool.EscapedSize([]byte(text))
	}
	var shown strings.Builder
	for _, format := range slices.Sorted(maps.Keys(texts)) {
		text := texts[format]
		if start, next := tool.Window(text, 0, tool.DefaultMaxChars); size > shownFormatsBytes && next != nil {
			text = start + "\n[The rest of this format is in structuredContent only.]"
		}
		shown.WriteString("\n\n[formats." + format + "]\n" + text)
	}
	return shown.String()
}

// window cuts a row's texts to one range of characters that fits in a reply, so that one offset goes on in them all.
// With wholeText, or if it is JSON, the row's main text is left as it is. next is nil if no text has more.
func window(row crawl.Row, wholeText bool, offset, maxChars int) (_ crawl.Row, next *int) {
	const main = ""
	texts, room := textsOf(row), scrapeReplyBytes
	texts[main] = row.Text
	// The reply's text repeats the main one.
	sizeOf := func(format, text string) int {
		if format == main {
			return 2 * tool.EscapedSize([]byte(text))
		}
		return tool.EscapedSize([]byte(text))
	}
	for format, text := range texts {
		if schema.IsJSON(cmp.Or(format, row.Format)) || format == main && wholeText {
			room -= sizeOf(format, text)
			delete(texts, format)
		}
	}
	row.Formats = maps.Clone(row.Formats)
	for {
		size, chars := 0, 0
		ends := map[int]bool{}
		for format, text := range texts {
			part, end := tool.Window(text, offset, maxChars)
			if size, chars = size+sizeOf(format, part), max(chars, len([]rune(part))); end != nil {
				ends[*end] = true
			}
			if format == main {
				row.Text = part
			} else {
				row.Formats[format] = schema.ValueOf(format, part)
			}
		}
		if next = nil; len(ends) > 0 {
			next = new(slices.Min(slices.Collect(maps.Keys(ends))))
		}
		switch {
		case next != nil && *next-offset < chars: // a window has a bound of its own
			maxChars = *next - offset
		case len(row.Formats) > 0 && size > room && room > 0 && chars > 1:
			maxChars = max(1, int(0.95*float64(chars)*float64(room)/float64(size)))
		default:
			return row, next
		}
	}
}
