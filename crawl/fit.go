package crawl

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema"
)

// fitWarningBytes is the room left for the warning that a row's formats were cut, and its mark.
const fitWarningBytes = 400

func formatsOf(others []other) map[string]json.RawMessage {
	formats := make(map[string]json.RawMessage, len(others))
	for _, o := range others {
		formats[o.format] = o.encoded()
	}
	return formats
}

// encodeWith is encodeRow for a row with other formats. They never change its hash, even if they cost it some of its text.
func encodeWith(row Row, others []other) encodedRow {
	if len(others) == 0 {
		return encodeRow(row, nil)
	}
	row.Hash, row.Formats = HashOf(row), formatsOf(others)
	data := marshal(row)
	if len(data) > maxEncodedBytes {
		row.Formats = nil
		alone := encodeRow(row, nil)
		if alone.failed {
			return alone
		}
		row.Hash = alone.hash
		fitted := fit(row, others)
		if data = marshal(fitted); len(data) > maxEncodedBytes {
			return encodeRow(row, errRowTooLarge)
		}
		row = fitted
	}
	return encodedAs(row, data)
}

// fit cuts the longest texts of a row to one size. Before that it leaves out the largest formats that cannot be cut,
// until the rest of those have room.
func fit(row Row, others []other) Row {
	var texts []*string
	if !schema.IsJSON(row.Format) {
		texts = append(texts, &row.Text)
	}
	var lost []string
	room := roomForTexts(row, others)
	for room < 0 && slices.ContainsFunc(others, func(o other) bool { return o.value != nil }) {
		largest := slices.MaxFunc(others, func(a, b other) int { return cmp.Compare(len(a.value), len(b.value)) }).format
		others = slices.DeleteFunc(others, func(o other) bool { return o.format == largest })
		lost, room = append(lost, largest+" was left out"), roomForTexts(row, others)
	}
	names := map[*string]string{&row.Text: "the row's text"}
	for i := range others {
		if others[i].value == nil {
			texts, names[&others[i].text] = append(texts, &others[i].text), others[i].format
		}
	}
	slices.SortStableFunc(texts, func(a, b *string) int { return cmp.Compare(len(*a), len(*b)) })
	for i, text := range texts {
		whole, size := len(*text), 0
		if *text, size = cutEncoded(*text, room/(len(texts)-i)); len(*text) < whole {
			lost = append(lost, names[text]+" was cut")
		}
		room -= size
	}
	row.Formats, row.Truncated = formatsOf(others), true
	row.Warnings = append(row.Warnings, Warning{"formats_cut", fmt.Sprintf(
		"A row holds %d MiB in all its formats, so %s; ask for fewer formats, or use a selector.", MaxRowBytes>>20, strings.Join(lost, ", "))})
	return row
}

// roomForTexts is what a row has left beside all that cannot be cut.
func roomForTexts(row Row, others []other) int {
	others = slices.Clone(others)
	for i := range others {
		others[i].text = ""
	}
	if row.Formats = formatsOf(others); !schema.IsJSON(row.Format) {
		row.Text = ""
	}
	return maxEncodedBytes - fitWarningBytes - len(marshal(row))
}

// cutEncoded returns the start of a text that takes at most room bytes inside a JSON string, and how many it takes.
func cutEncoded(text string, room int) (kept string, size int) {
	for {
		if size = len(marshal(text)) - len(`""`); size <= max(0, room) {
			return text, size
		}
		text = cutBytes(text, int(int64(len(text))*int64(max(0, room))/int64(size)))
	}
}
