package render_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestStepsWaitForASelectorAndTypeAtTheFocus(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/notes" {
			_, _ = io.WriteString(w, "notes")
			return
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, `<input value="a" onfocus="setSelectionRange(1, 1)" oninput="echo.textContent = value"><p id=echo></p>
			<p class=late hidden>late<p class=late hidden>later<script>
			const start = Date.now(); setInterval(() => { if (Date.now() - start > 2500) document.querySelector('.late').hidden = false }, 100)</script>`)
	}))
	defer server.Close()
	pool := rendertest.Pool(t)
	scrape := func(timeout time.Duration, actions ...load.Action) crawl.Row {
		spec := asText(crawl.KindScrape, "", server.URL)
		spec.Page.Actions = actions
		return runJob(t, pool, spec, crawl.Limits{PageTimeout: timeout})[0]
	}
	row := scrape(0, load.Action{Type: "wait", Selector: ".late"}, load.Action{Type: "click", Selector: "input"}, load.Action{Type: "type", Text: "bé"})
	require.Nil(t, row.Error)
	assert.Equal(t, "abé\n\nlate", row.Text)
	assert.Contains(t, scrape(0, load.Action{Type: "type", Text: "b"}).Error.Message, "no field has the focus")
	assert.Contains(t, scrape(0, load.Action{Type: "wait", Selector: "a["}).Error.Message, "not valid CSS")
	assert.Contains(t, scrape(6*time.Second, load.Action{Type: "wait", Selector: "#never"}).Error.Message, "#never")

	pictured := asText(crawl.KindBatch, "", server.URL, server.URL+"/notes")
	pictured.Page.Formats, pictured.Page.Actions = []string{crawl.FormatPicture}, []load.Action{{Type: "click", Selector: "input"}}
	rows := runJob(t, pool, pictured, crawl.Limits{})
	for _, row := range rows {
		assert.Contains(t, string(row.Formats[crawl.FormatPicture]), `"data:image/jpeg;base64,`)
	}
	assert.Equal(t, "notes", rows[1].Text)
}
