package query

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFilterChoosesTheRowsThatWereCounted(t *testing.T) {
	extracted := func(envelope string) string {
		text, _ := json.Marshal(envelope)
		return `{"format": "json", "text": ` + string(text) + `}`
	}
	rows := []string{
		extracted(`{"complete": true, "data": {"a/b": {"id": 9007199254740993}, "items": [{"name": "\u00c9clair"}]},
			"sources": {"/a~1b/id": {"kind": "label", "confidence": 0.9}, "/items": {"confidence": 0.89}}}`),
		extracted(`{"complete": false, "data": {"items": [{"name": "Oak"}, {"name": ""}]}, "sources": {"/items": {"confidence": 0.95}}}`),
		extracted(`{"complete": false, "data": {"items": [ ]}, "sources": {}}`),
		`{"format": "json", "text": "", "url": "https://shop.example/Gone", "error": {"message": "the site answered 403"}}`,
		`{"format": "json", "text": "", "change": "removed"}`,
		`{"format": "markdown", "text": "# Oak", "change": "new", "truncated": true, "warnings": [{"code": "frame"}]}`,
	}
	for filter, want := range map[Filter][]int{
		{}: {0, 1, 2, 3, 4, 5}, {Only: "complete"}: {0}, {Only: "incomplete"}: {1, 2, 5}, {Only: "failed"}: {3},
		{Only: "removed"}: {4}, {Only: "new"}: {5}, {Only: "same"}: nil,
		{Only: "warned"}: {5}, {Only: "warned", Code: "frame"}: {5}, {Only: "warned", Code: "load_more"}: nil,
		{Only: "missing", Field: "/a~1b/id"}: {1, 2}, {Only: "missing", Field: "/items"}: {2}, {Only: "missing", Field: "/items/*/name"}: {1},
		{Only: "unsure", Field: "/a~1b/id"}: nil, {Only: "unsure", Field: "/items/*/name"}: {0},
		{Search: "éCLAIR"}: {0}, {Search: "0993"}: {0}, {Search: "oak"}: {1, 5}, {Search: "/gone"}: {3}, {Search: "403"}: {3},
		{Search: "label"}: nil, {Search: "name"}: nil, {Only: "new", Search: "oak"}: {5},
	} {
		passes, err := filter.Compile()
		require.NoError(t, err)
		var got []int
		for i, row := range rows {
			if passes(ParseRow([]byte(row))) {
				got = append(got, i)
			}
		}
		assert.Equal(t, want, got, "%+v", filter)
	}
}

func TestABadFilterNamesItsArgument(t *testing.T) {
	for filter, argument := range map[Filter]string{
		{Only: "odd"}: "only", {Field: "/price"}: "field", {Only: "missing", Field: "price"}: "field", {Code: "frame"}: "code",
		{Search: strings.Repeat("é", maxSearchChars+1)}: "search",
	} {
		_, err := filter.Compile()
		assert.ErrorContains(t, err, argument+":")
	}
}
