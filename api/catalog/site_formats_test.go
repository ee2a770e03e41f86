package catalog

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema"
)

func rowWith(format, text string, others map[string]string) crawl.Row {
	row := crawl.Row{Status: 200, Format: format, Text: text, Formats: map[string]json.RawMessage{}}
	for format, text := range others {
		row.Formats[format] = schema.ValueOf(format, text)
	}
	return row
}

func TestFormatsAreNamedOnceEach(t *testing.T) {
	for given, want := range map[string]formatList{`[]`: {}, `[""]`: {}, `["Markdown, links","markdown"]`: {"markdown", "links"}} {
		var list formatList
		require.NoError(t, list.UnmarshalJSON([]byte(given)))
		assert.Equal(t, want, list)
	}
	for _, name := range []string{"json", "summary", "screenshot", crawl.FormatRawHTML} {
		err := new(formatList).UnmarshalJSON([]byte(`["` + name + `"]`))
		assert.ErrorContains(t, err, "takes markdown, text, html, links, seo, not ")
		assert.ErrorContains(t, err, name)
	}
}

func TestAnEnvelopeHasAWindowOnItsFormats(t *testing.T) {
	row := rowWith("json", `{"data":{"a":1},"complete":true}`, map[string]string{"markdown": "one twö three", "links": `[{"url":"u"}]`})
	result, err := scrapeResult(row, 4, 3)
	require.NoError(t, err)
	data := result.Data.(scrapedEnvelope)
	assert.Equal(t, rowWith("", "", map[string]string{"markdown": "twö", "links": `[{"url":"u"}]`}).Formats, data.Formats)
	assert.Equal(t, []any{`{"a":1}`, true, true, 7}, []any{string(data.Data), data.Complete, data.Truncated, *data.NextOffset})
	assert.Contains(t, result.Text, "[formats.markdown]\ntwö\n</untrusted-page-data>\nThere is more: call again with offset 7.")
}

func TestOneOffsetReadsAllTextsInRepliesThatFit(t *testing.T) {
	want := map[string]string{"": strings.Repeat("wörd ", 200_000), "text": "short", "html": strings.Repeat("<b>x</b>", 150_000), "markdown": strings.Repeat("m", 700_000)}
	row := rowWith("text", want[""], map[string]string{"text": want["text"], "html": want["html"], "markdown": want["markdown"]})
	got := map[string]string{}
	for offset := new(0); offset != nil; {
		result, err := scrapeResult(row, *offset, math.MaxInt32)
		require.NoError(t, err)
		reply, err := json.Marshal([]any{result.Text, result.Data})
		require.NoError(t, err)
		require.Less(t, len(reply), tool.MaxReplyBytes)
		part := result.Data.(scrapedRow)
		got[""] += part.Text
		for format, text := range textsOf(part.Row) {
			got[format] += text
		}
		offset = part.NextOffset
	}
	assert.True(t, assert.ObjectsAreEqual(want, got))
}
