package sdk

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func shopCrawl(t *testing.T, shop *sitetest.Shop) args {
	return args{"url": rig.Site(t, shop), "schema": json.RawMessage(sitetest.Schema), "limit": 5000}
}

// heldBatch is a batch of three pages, whose last is answered only after letGo.
func heldBatch(t *testing.T) (batch args, letGo func()) {
	held := make(chan struct{})
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/last" {
			<-held
		}
		fmt.Fprintf(w, "<html><p>The page at %s", r.URL.Path)
	}))
	letGo = sync.OnceFunc(func() { close(held) })
	t.Cleanup(letGo)
	return args{"urls": []string{site + "/first", site + "/second", site + "/last"}, "render": "never", "site_evidence": false}, letGo
}

func requireIndexes(t *testing.T, rows []gjson.Result, from, to int) {
	t.Helper()
	require.Equal(t, to-from, len(rows))
	for i, row := range rows {
		require.EqualValues(t, from+i, row.Get("index").Int())
	}
}

// requireWholeShop checks that there is one row for each page, and that each product has its right values.
func requireWholeShop(t *testing.T, shop *sitetest.Shop, rows []gjson.Result) {
	t.Helper()
	requireIndexes(t, rows, 0, shop.Pages)
	products := map[string]bool{}
	for _, row := range rows {
		if product, isProduct := shop.ProductAt(row.Get("url").Str); isProduct {
			want, _ := json.Marshal(product)
			require.JSONEq(t, string(want), gjson.Get(row.Get("text").Str, "data").Raw)
			products[product.Path] = true
		}
	}
	require.Equal(t, shop.Products(), len(products))
}

func crawlRead(w world) {
	shop := &sitetest.Shop{Pages: 1100} // more than one call returns
	c := w.client(options{})
	job := c.data("site", "crawl", shopCrawl(w.t, shop)).Get("job").Str
	requireWholeShop(w.t, shop, c.do("iterResults", job).Get("rows").Array())
	require.JSONEq(w.t, `["done", 1100]`, c.data("waitJob", job).Get("[state,row_count]").Raw)
	requireIndexes(w.t, c.do("iterResults", job, options{"offset": 40}).Get("rows").Array(), 40, 1100)

	page := c.data("jobResults", job, options{"offset": 7, "limit": 3})
	requireIndexes(w.t, page.Get("rows").Array(), 7, 10)
	require.EqualValues(w.t, 10, page.Get("next_offset").Int())
	require.Equal(w.t, "null", c.data("jobResults", job, options{"offset": 1099, "limit": 5}).Get("next_offset").Raw)
	c.try("iterResults", "j_unknown").fails("not_found", 200, "j_unknown")
}

func waitDeadline(w world) {
	batch, letGo := heldBatch(w.t)
	front := w.relay(nil)
	c := w.client(options{"baseUrl": front.URL, "timeout": 20_000})
	job := c.data("site", "batch", batch).Get("job").Str
	c.try("waitJob", job, options{"timeout": 300}).fails("timeout", 0, "")
	c.try("waitJob", job, options{"timeout": 300, "interval": 60_000}).fails("timeout", 0, "")

	// A wait on the server has to end well before its request would time out.
	asked := func() int { return front.count(`"wait":10`) + front.count(`"wait": 10`) }
	before := asked()
	wait := c.start("waitJob", job)
	require.Eventually(w.t, func() bool { return asked() > before }, rig.Patience, 10*time.Millisecond)
	letGo()
	require.Equal(w.t, "done", wait().value().Get("structuredContent.data.state").Str)
}

func pauseAndCancel(w world) {
	batch, _ := heldBatch(w.t)
	c := w.client(options{})
	job := c.data("site", "batch", batch).Get("job").Str
	reading := c.start("iterResults", job, options{"release": true})
	rig.Await(w.t, "two rows", func() bool { return c.data("site", "status", args{"job": job}).Get("row_count").Int() >= 2 })
	c.do("site", "pause", args{"job": job})
	read := reading()
	require.Equal(w.t, "requested", read.fails("job_stopped", 0, "paused (requested)").Get("reason").Str)
	requireIndexes(w.t, read.Get("value.rows").Array(), 0, 2)
	require.Equal(w.t, "paused", c.data("waitJob", job).Get("state").Str)

	c.do("site", "cancel", args{"job": job})
	requireIndexes(w.t, c.do("iterResults", job).Get("rows").Array(), 0, 2)
}

func retention(w world) {
	w.server.Configure(args{"job_retention_mib": 1})
	defer w.server.Configure(args{"job_retention_mib": 16})
	site := rig.Site(w.t, http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		size := 300 << 10
		if r.URL.Path == "/huge" {
			size = 2 << 20
		}
		fmt.Fprint(reply, strings.Repeat("word ", size/5))
	}))
	var urls []string
	for i := range 8 {
		urls = append(urls, fmt.Sprint(site, "/", i))
	}
	c := w.client(options{})
	job := c.data("site", "batch", args{"urls": urls, "format": "text"}).Get("job").Str

	kept := c.try("iterResults", job)
	kept.fails("job_stopped", 0, "paused (retention)")
	requireIndexes(w.t, kept.Get("value.rows").Array(), 0, 3)
	c.try("iterResults", job, options{"release": true, "unsafe": true}).fails("", 0, "the disk is full")

	freed := c.do("iterResults", job, options{"release": true})
	requireIndexes(w.t, freed.Get("rows").Array(), 0, 8)
	require.JSONEq(w.t, "[3, 6]", freed.Get("releases").Raw)
	requireIndexes(w.t, c.do("iterResults", job).Get("rows").Array(), 6, 8)
	c.try("iterResults", job, options{"offset": 0}).fails("not_found", 200, "first_offset")

	// No release makes room for a row above the bound, so this must not loop.
	job = c.data("site", "batch", args{"urls": []string{urls[0], site + "/huge"}, "format": "text"}).Get("job").Str
	c.try("iterResults", job, options{"release": true}).fails("job_stopped", 0, "paused (retention)")
}

func slowReader(w world) {
	front := w.relay(nil)
	c := w.client(options{"baseUrl": front.URL})
	job := c.data("site", "batch", args{"urls": []string{w.pages + "/lamp.html"}}).Get("job").Str
	c.do("waitJob", job)
	before := front.count("status")
	c.do("iterResults", job, options{"linger": 1100})
	require.Equal(w.t, 2, front.count("status")-before, "one call for the rows, and one to stay alive")
}
