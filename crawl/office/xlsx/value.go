package xlsx

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/numfmt"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// shown returns what a cell shows, or nil.
func (w *worksheet) shown(cell *pack.Element, format numfmt.Format) markup.Text {
	value := cell.Child("v").Content()
	var text markup.Text
	switch kind := cell.Attr("t"); {
	case kind == "inlineStr" && cell.Child("is") != nil:
		text = richText(cell.Child("is"))
	case value == "":
		if cell.Child("f") != nil && (kind != "str" || cell.Child("v") == nil) {
			w.uncalculated++
		}
	case kind == "s":
		i, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || i < 0 || i >= len(w.strings) {
			w.Package.Fail(pack.Damaged("a cell refers to a string that is missing"))
		}
		text = at(w.strings, i)
	case kind == "b":
		return markup.Plain(strings.ToUpper(strconv.FormatBool(value == "1" || value == "true")))
	case kind == "d":
		return isoDate(value, format)
	case kind == "" || kind == "n":
		if number, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil {
			shown, date := format.Number(number, w.from1904)
			return filled(markup.Text{{Text: shown, Date: date}})
		}
		fallthrough
	default:
		text = filled(markup.Plain(unescape(value)))
	}
	if len(text) == 1 {
		if decorated, changed := format.Text(text[0].Text); changed {
			return filled(markup.Plain(decorated))
		}
	}
	return text
}

func filled(text markup.Text) markup.Text {
	if text.Blank() {
		return nil
	}
	return text
}

// isoDate shows a date as Strict workbooks store it.
func isoDate(value string, format numfmt.Format) markup.Text {
	for _, layout := range [...]string{"2006-01-02T15:04:05", time.DateOnly} {
		if moment, err := time.Parse(layout, strings.TrimSuffix(value, "Z")); err == nil {
			if shown, date := format.Number(numfmt.Days(moment), false); date != "" {
				return markup.Text{{Text: shown, Date: date}}
			}
		}
	}
	return markup.Plain(value)
}

// richText reads a string without its phonetic guide. It returns nil for a blank one.
func richText(e *pack.Element) (text markup.Text) {
	for _, part := range e.All() {
		switch properties := part.Child("rPr"); part.Name {
		case "t":
			text = append(text, markup.Span{Text: unescape(part.Content())})
		case "r":
			position := properties.Child("vertAlign").Val()
			text = append(text, markup.Span{
				Text: unescape(part.Child("t").Content()),
				Style: markup.Style(0).With(markup.Bold, properties.Child("b").On()).With(markup.Italic, properties.Child("i").On()).
					With(markup.Struck, properties.Child("strike").On()).
					With(markup.Raised, position == "superscript").With(markup.Lowered, position == "subscript"),
			})
		}
	}
	const mostRuns = 1000 // a shared string is copied for each cell that adds a link to it
	if len(text) > mostRuns {
		text = markup.Plain(text.String())
	}
	return slices.Clip(filled(text))
}

var escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescape decodes the characters that XML cannot hold, which Excel writes as in "_x000D_".
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, func(code string) string {
		r, _ := strconv.ParseUint(code[2:6], 16, 16)
		return string(rune(r))
	})
}

var linkFormula = regexp.MustCompile(`^HYPERLINK\("([^"]+)"\s*[,)]`)

// formulaLink returns the address that a HYPERLINK formula spells out, or "".
func formulaLink(cell *pack.Element) string {
	if match := linkFormula.FindStringSubmatch(cell.Child("f").Content()); match != nil {
		return match[1]
	}
	return ""
}

// position reads a reference such as "B3", and counts from 0.
func position(reference string) (row, column int, ok bool) {
	const longestColumn = len("XFD")
	reference = strings.ToUpper(strings.ReplaceAll(reference, "$", ""))
	letters := 0
	for ; letters < min(len(reference), longestColumn) && reference[letters] >= 'A' && reference[letters] <= 'Z'; letters++ {
		column = column*26 + int(reference[letters]-'A') + 1
	}
	number, err := strconv.ParseInt(reference[letters:], 10, 32)
	return int(number) - 1, column - 1, err == nil && letters > 0 && number > 0
}

// area reads a range such as "B3:D4", or a single reference.
func area(reference string) (markup.Place, bool) {
	first, last, isRange := strings.Cut(reference, ":")
	if !isRange {
		last = first
	}
	top, left, ok := position(first)
	bottom, right, _ := position(last)
	return markup.Place{Row: top, Column: left, Rows: max(bottom-top, 0) + 1, Columns: max(right-left, 0) + 1}, ok
}
