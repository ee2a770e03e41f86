package kept_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/kept/kepttest"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func pageAt(url string, body []byte) *kept.Page {
	return &kept.Page{URL: url, FinalURL: url, At: time.UnixMilli(1e12).UTC(), Replies: []kept.Reply{{URL: url, Status: 200, Header: http.Header{}, Body: body}}}
}

// packEach gives each page a checkpoint of its own, as a slow crawl does.
func packEach(before kept.Finder, pages ...*kept.Page) (shelf kepttest.Shelf) {
	packer := kept.NewPacker()
	defer packer.Stop()
	for _, page := range pages {
		var old *kept.Page
		if before != nil {
			old, _ = before.Find(context.Background(), page.URL)
		}
		shelf.Batches = append(shelf.Batches, packer.Take([]*kept.Record{packer.Pack(page, old)}))
	}
	return shelf
}

func TestEveryCommittedPageReadsBackWhereverTheLogIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		packer := kept.NewPacker()
		defer packer.Stop()
		var shelf kepttest.Shelf
		var bodies [][]byte
		var records []*kept.Record
		committed := 0
		t.Repeat(map[string]func(*rapid.T){
			"visit": func(t *rapid.T) {
				size := rapid.SampledFrom([]int{0, 1, 1, 9, 9, 9, 500, 500, 500, 500_000}).Draw(t, "size")
				bodies = append(bodies, bytes.Repeat(rapid.SliceOfN(rapid.Byte(), 1, 3).Draw(t, "text"), size))
				records = append(records, packer.Pack(pageAt(fmt.Sprint(len(records)), bodies[len(records)]), nil))
			},
			"checkpoint": func(t *rapid.T) {
				upTo := rapid.IntRange(committed, len(records)).Draw(t, "committed")
				if batch := packer.Take(records[committed:upTo]); !batch.Empty() {
					shelf.Batches = append(shelf.Batches, batch)
				}
				committed = upTo
			},
		})
		read := 0
		for page, err := range kept.Pages(context.Background(), shelf) {
			require.NoError(t, err)
			require.True(t, bytes.Equal(bodies[read], page.Last().Body))
			read++
		}
		require.Equal(t, committed, read)
	})
}

func TestAPageKeepsAllThatItHad(t *testing.T) {
	page := pageAt("http://h/old", []byte("shell"))
	page.FinalURL, page.Render, page.Visitor, page.DataFailed = "http://h/new", "auto", [16]byte{7}, true
	page.Replies = append([]kept.Reply{{URL: page.URL, Status: 301, Header: http.Header{"Location": {"/caf\xe9"}, "Link": {"a", "b"}}, Unread: true}}, page.Replies...)
	page.Rendered = &kept.Reply{URL: page.FinalURL, Status: 200, Header: http.Header{}, ContentType: "text/html", Body: []byte("built")}
	page.Failure = &errcode.Error{Code: errcode.Timeout, Message: "slow"}
	reader := kept.NewReader(packEach(nil, page))
	for _, url := range []string{page.URL, page.FinalURL} {
		found, err := reader.Find(t.Context(), url)
		require.NoError(t, err)
		assert.EqualExportedValues(t, page, found)
	}
	found, err := reader.Find(t.Context(), "http://h/other")
	assert.True(t, found == nil && err == nil)
}

func TestASlowCrawlsPagesStillCompressTogether(t *testing.T) {
	shop, raw := &sitetest.Shop{Pages: 200}, 0
	var pages []*kept.Page
	for _, path := range shop.Paths() {
		reply := httptest.NewRecorder()
		shop.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
		pages, raw = append(pages, pageAt(path, reply.Body.Bytes())), raw+reply.Body.Len()
	}
	assert.Less(t, packEach(nil, pages...).PackedBytes(), raw/30)
}

func TestARepeatedBodyIsStoredOnce(t *testing.T) {
	const size = 3 << 20 // beyond what the compressor could look back over
	large := kepttest.Noise(1, size)
	first := packEach(nil, pageAt("a", large), pageAt("b", kepttest.Noise(2, size)), pageAt("c", large))
	assert.InDelta(t, 2*size, first.PackedBytes(), size/10)
}

func TestAnUnchangedBodyIsSharedForAWhile(t *testing.T) {
	page := pageAt("a", kepttest.Noise(1, 1000))
	shelf, rewrites := packEach(nil, page), 0
	for range 40 {
		earlier := slices.Concat(shelf.Earlier, shelf.Batches)
		shelf = packEach(kept.NewReader(shelf), page)
		if shelf.Earlier = earlier; shelf.PackedBytes() > 0 {
			rewrites++
		}
		found, err := kept.NewReader(shelf).Find(t.Context(), "a")
		require.NoError(t, err)
		require.Equal(t, page.Last().Body, found.Last().Body)
	}
	assert.Equal(t, 2, rewrites)
}

func TestACutVolumeIsRefused(t *testing.T) {
	shelf := packEach(nil, pageAt("a", []byte("first")), pageAt("b", []byte("second")))
	shelf.Batches[1].Pieces = nil
	_, err := kept.NewReader(shelf).Find(t.Context(), "b")
	assert.ErrorIs(t, err, kept.ErrDamaged)
}

func TestPackingWaitsForACheckpointOnceMuchIsHeld(t *testing.T) {
	packer := kept.NewPacker()
	defer packer.Stop()
	packer.Pack(pageAt("a", kepttest.Noise(1, 9<<20)), nil)
	require.True(t, packer.Backlogged())
	go packer.Take(nil)
	packer.AwaitRoom(t.Context())
	assert.False(t, packer.Backlogged())
}
