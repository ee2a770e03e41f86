package main

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/render/chrome"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

const (
	crawlPages  = 5000
	concurrency = 16
	// settleTime is how long a server gets to hand back memory before it counts as idle.
	settleTime = 5 * time.Second
)

// shop is the sample shop, served.
type shop struct {
	*sitetest.Shop
	*httptest.Server
}

func serveShop(site *sitetest.Shop) shop { return shop{site, httptest.NewServer(site)} }

func (s shop) schemaCrawl() swarmtab.Args {
	return swarmtab.Args{
		"url": s.URL, "schema": json.RawMessage(sitetest.Schema), "keep": []string{sitetest.ProductPattern},
		"limit": s.Pages, "concurrency": concurrency,
	}
}

// checkRecords checks that each product appears once, with the right values.
func (s shop) checkRecords(records []record) error {
	seen := map[string]bool{}
	for _, r := range records {
		want, known := s.ProductAt(r.URL)
		got := sitetest.Product{Path: want.Path}
		if err := json.Unmarshal(r.Data, &got); err != nil || !known || got != want || seen[want.Path] {
			return fmt.Errorf("%s gave %s, or came twice", r.URL, r.Data)
		}
		seen[want.Path] = true
	}
	if len(seen) != s.Products() {
		return fmt.Errorf("%d of %d products were found", len(seen), s.Products())
	}
	return nil
}

func (s shop) checkRows(_ string, rows []swarmtab.Row) error {
	records := make([]record, len(rows))
	for i, row := range rows {
		envelope, err := row.Envelope()
		if err != nil {
			return fmt.Errorf("%s: %w", row.URL, err)
		}
		records[i] = record{row.URL, envelope.Data}
	}
	return s.checkRecords(records)
}

func (s shop) checkMarkdown(_ string, rows []swarmtab.Row) error {
	for _, row := range rows {
		if product, known := s.ProductAt(row.URL); known && !strings.Contains(row.Text, product.SKU) {
			return fmt.Errorf("the Markdown of %s lacks its SKU", row.URL)
		}
	}
	if len(rows) != s.Pages {
		return fmt.Errorf("%d of %d pages became rows", len(rows), s.Pages)
	}
	return nil
}

func (b *bench) shop() error {
	marked, labelled := serveShop(&sitetest.Shop{Pages: crawlPages}), serveShop(&sitetest.Shop{Pages: crawlPages, Style: sitetest.Labels})
	defer marked.Close()
	defer labelled.Close()
	return b.withServer(func(s *server) error {
		times, err := medians(b.runs,
			b.colly(marked.checkRecords, shopSite, marked.URL+"/"),
			s.crawl(marked.schemaCrawl(), marked.checkRows),
			s.crawl(labelled.schemaCrawl(), labelled.checkRows),
			s.crawl(swarmtab.Args{"url": marked.URL, "limit": crawlPages, "concurrency": concurrency}, marked.checkMarkdown))
		if err != nil {
			return err
		}
		reportRatio("Shop, schema from JSON-LD", times[1], "colly", times[0], 1)
		reportRatio("Shop, schema from labels", times[2], "colly", times[0], 1.5)
		reportRatio("Shop to Markdown", times[3], "colly", times[0], 3)
		if err := s.reportMemory("Peak memory over those crawls", peakMemory, 150); err != nil {
			return err
		}
		time.Sleep(settleTime)
		return s.reportMemory("Memory, idle 5 s after them", presentMemory, 50)
	})
}

// shopBeside compares a schema crawl with the peer that command starts.
func (b *bench) shopBeside(work string, site *sitetest.Shop, peer string, aim float64, command func(url string) []string) error {
	served := serveShop(site)
	defer served.Close()
	words := command(served.URL)
	return b.withServer(func(s *server) error {
		times, err := medians(b.runs, s.crawl(served.schemaCrawl(), served.checkRows), b.peer(served.checkRecords, words[0], words[1:]...))
		if err == nil {
			reportRatio(work, times[0], peer, times[1], aim)
		}
		return err
	})
}

func (b *bench) scrapy() error {
	return b.shopBeside("Shop, schema from JSON-LD", &sitetest.Shop{Pages: crawlPages}, "Scrapy", 0.2, func(url string) []string {
		return []string{"scrapy", "runspider", "--loglevel", "ERROR", filepath.Join(b.peers, "shop_spider.py"), "-a", "url=" + url, "-o", "-:jsonlines"}
	})
}

func (b *bench) scriptShop() error {
	browser, err := chrome.Find("")
	if err != nil {
		return err
	}
	return b.shopBeside("Script-built shop, 200 pages", &sitetest.Shop{Pages: 200, Style: sitetest.Script}, "Crawlee", 1.0/3, func(url string) []string {
		return []string{"node", filepath.Join(b.peers, "crawlee.mjs"), url + "/", browser}
	})
}
