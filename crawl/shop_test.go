package crawl_test

import (
	"encoding/json"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func shopSpec(url string, pages int) crawl.Spec {
	spec := crawlOf(url)
	spec.Limit, spec.Concurrency, spec.Page.Schema = pages, 16, json.RawMessage(sitetest.Schema)
	return spec
}

func TestShopGivesEveryProductOnce(t *testing.T) {
	t.Parallel()
	for name, shop := range map[string]*sitetest.Shop{
		"linked":  {Pages: 700},
		"chained": {Pages: 700, Chained: true},
		"listed":  {Pages: 700, Sitemap: true},
	} {
		t.Run(name, func(t *testing.T) {
			spec := shopSpec(serve(t, shop).URL, shop.Pages)
			spec.Keep = []string{sitetest.ProductPattern}
			res := newRig(t).run(spec)

			assert.Equal(t, crawl.StopExhausted, res.stop)
			assert.Equal(t, shop.Pages, res.Visited)
			assert.Equal(t, shop.Products(), res.Complete)
			assert.Equal(t, shop.Products(), res.Filled["sku"])
			require.Len(t, res.rows, shop.Products())
			for i, row := range res.rows {
				var envelope struct{ Data sitetest.Product }
				require.NoError(t, json.Unmarshal([]byte(row.Text), &envelope))
				want, _ := shop.ProductAt(row.URL)
				want.Path = ""
				require.Equal(t, want, envelope.Data)
				require.Equal(t, i, row.Index)
			}
			hits := shop.Hits()
			for _, path := range shop.Paths() {
				require.Equal(t, 1, hits[path], path)
			}
		})
	}
}

func BenchmarkShop(b *testing.B) {
	server := httptest.NewServer(&sitetest.Shop{Pages: 5000})
	defer server.Close()
	b.ReportAllocs()
	for b.Loop() {
		log := &memoryLog{}
		_, err := newRig(b).try(b.Context(), shopSpec(server.URL, 5000), log)
		require.NoError(b, err)
		require.Len(b, log.rows, 5000)
	}
}

// BenchmarkSlowShop reports the time as a multiple of the least that the delays allow.
func BenchmarkSlowShop(b *testing.B) {
	const pages, concurrency, usual = 5000, 32, 100 * time.Millisecond
	even := func(string) time.Duration { return usual }
	uneven := &sitetest.Shop{Pages: pages}
	uneven.Delay = func(path string) time.Duration {
		if product, ok := uneven.ProductAt(path); ok && int(product.Price*100)%200 == 7 {
			return 3 * time.Second
		}
		return usual
	}
	for name, shop := range map[string]*sitetest.Shop{
		"even": {Pages: pages, Delay: even}, "chained": {Pages: pages, Delay: even, Chained: true}, "uneven": uneven,
	} {
		b.Run(name, func(b *testing.B) {
			spec := shopSpec(serve(b, shop).URL, pages)
			spec.Concurrency = concurrency
			for b.Loop() {
				require.Len(b, newRig(b).run(spec).rows, pages)
			}
			var delays time.Duration
			for _, path := range shop.Paths() {
				delays += shop.Delay(path)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(delays/concurrency), "x-least")
		})
	}
}
