package firecrawl

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func compilePage(body string) (crawl.PageOptions, shape, error) {
	r := &request{version: v2}
	asked, hook := newPageOptions(r), webhookOptions{request: r}
	if err := r.read("", gjson.Parse(body), asked.options().with(options{"webhook": hook.take})); err != nil {
		return crawl.PageOptions{}, shape{}, err
	}
	return asked.compile(crawl.Limits{PageTimeout: 30 * time.Second})
}

func TestRefusedOptions(t *testing.T) {
	for body, want := range map[string]string{
		`{"formats": ["json"]}`: "json needs a schema.*model",
		`{"formats": [{"type": "json", "prompt": "prices", "schema": {}}]}`: "json needs a schema",
		`{"formats": [{"type": "json", "schema": {"type": 7}}]}`:            "schema",
		`{"formats": [{"type": "json", "checkPromptInjection": true}]}`:     "checkPromptInjection.*model",
		`{"formats": ["markdown", {"type": "question"}]}`:                   `formats\[1\].*question.*model`,
		`{"formats": ["audio"]}`:                                            "audio is a paid service",
		`{"formats": ["changeTracking"]}`:                                   "changeTracking is not built",
		`{"formats": ["pdf"]}`:                                              "not a format",
		`{"formats": "markdown"}`:                                           "formats: must be a list",
		`{"formats": ["attributes"]}`:                                       "needs selectors",
		`{"parsers": [{"type": "pdf", "mode": "ocr"}]}`:                     "OCR needs a language model",
		`{"redactPII": true}`:                                               "redactPII.*model",
		`{"threatProtection": {"mode": "normal"}}`:                          "threatProtection.*paid",
		`{"proxy": "stealth"}`:                                              "proxy.*paid",
		`{"headers": {"Cookie": "a=b"}}`:                                    "headers.*owner.*space",
		`{"profile": {"name": "work"}}`:                                     "profile: is not built",
		`{"actions": [{"type": "executeJavascript"}]}`:                      "executeJavascript.*not built",
		`{"waitFor": 5, "actions": [{"type": "click"}]}`:                    `actions\[0\].selector`,
		`{"waitFor": 60000}`:                                                "waitFor.*page_seconds",
		`{"timeout": "long"}`:                                               "timeout: must be a number",
		`{"includeTags": ["a["]}`:                                           "includeTags",
		`{"webhook": {"url": "ftp://host.test/"}}`:                          "webhook.url",
		`{"webhook": {"url": "http://host.test/", "events": ["done"]}}`:     `webhook.events\[0\]`,
		`{"webhook": {"url": "http://host.test/", "headers": {"a": "\n"}}}`: "webhook.headers",
	} {
		_, _, err := compilePage(body)
		require.Equal(t, errcode.InvalidArguments, errcode.Of(err), body)
		assert.Regexp(t, want, err.Error())
	}
}

func TestWhatClientsSendUnaskedGetsNoWarning(t *testing.T) {
	page, shape, err := compilePage(`{
		"origin": "sdk", "integration": "dify", "blockAds": true, "removeBase64Images": true, "fastMode": false, "storeInCache": true,
		"skipTlsVerification": true, "parsePDF": true, "parsers": ["pdf", {"type": "pdf", "mode": "auto"}], "proxy": "auto", "mobile": false,
		"headers": {}, "lockdown": false, "zeroDataRetention": false, "profile": {"name": ""}, "location": null, "actions": [], "extract": {},
		"formats": [], "includeTags": [""], "waitFor": 0, "webhook": "", "maxAge": 14400000}`)
	require.NoError(t, err)
	assert.Equal(t, []any{"", []string{markdown}, 4 * 3600, "", []load.Action(nil)}, []any{shape.Warning, shape.Formats, page.MaxAge, page.Selector, page.Actions})
}

func TestAFormsEmptyFieldsMayHaveAnyType(t *testing.T) {
	_, shape, err := compilePage(`{"formats": {}, "actions": {}, "includeTags": "", "parsers": false, "jsonOptions": "", "extract": [],
		"threatProtection": {"mode": "off"}}`)
	require.NoError(t, err)
	assert.Equal(t, []any{"", []string{markdown}}, []any{shape.Warning, shape.Formats})
}

func TestTheFormatsThatN8nPutsBesideScrapeOptions(t *testing.T) {
	body := gjson.Parse(`{"scrapeOptions": {"formats": {"format": [{"type": "html"}]}, "onlyMainContent": false}, "formats": ["html"]}`)
	asked := newPageOptions(&request{version: v2})
	require.NoError(t, asked.read("", body, asked.nested(body)))
	assert.Equal(t, []any{"", []string{"html"}, false}, []any{asked.warning(), asked.formats, asked.mainOnly})
}

func TestRefusedRoutes(t *testing.T) {
	for route, want := range map[string]string{
		"agent/7": "model", "extract": "model", "crawl/params-preview": "model", "deep-research": "model", "llmstxt/7": "model",
		"search/gov": "paid", "parse": "not built", "monitor/7/checks": "not built", "scrape/7/interact": "not built",
	} {
		assert.ErrorContains(t, refusedRoute(route), want, route)
		assert.True(t, Owns("/v1/"+route))
	}
	for _, route := range []string{"search", "crawl/7", "scrape", "site"} {
		assert.NoError(t, refusedRoute(route))
	}
}

func TestAJobsIDAsAUUID(t *testing.T) {
	for range 100 {
		job := ledger.NewID('j')
		id := uuid.MustParse(uuidOf(job))
		assert.Equal(t, []any{uuid.Version(4), uuid.RFC4122}, []any{id.Version(), id.Variant()})
		back, ok := jobOf(id.String())
		assert.Equal(t, []any{job, true}, []any{back, ok})
		id[9]++
		_, ok = jobOf(id.String())
		assert.False(t, ok)
	}
}

func TestRowOfDocument(t *testing.T) {
	gaps := []gap{{row: 0}, {row: 1}, {row: 3}, {row: 6}, {row: 7}}
	for before, row := range []int{2, 4, 5, 8, 9} {
		assert.Equal(t, row, rowOfDocument(gaps, before))
	}
}

func FuzzPageOptions(f *testing.F) {
	f.Add(`{"formats": [{"type": "json", "schema": {"type": "object"}}, "links"], "actions": [{"type": "wait", "milliseconds": 1e99}], "maxAge": 5}`)
	f.Add(`{"webhook": {"url": "host.test", "metadata": {"a": [1]}}, "parsers": [{"type": "pdf"}], "profile": {"a": [[]]}}`)
	f.Fuzz(func(t *testing.T, body string) {
		if _, _, err := compilePage(body); gjson.Valid(body) && err != nil {
			assert.Equal(t, errcode.InvalidArguments, errcode.Of(err), err)
		}
	})
}
