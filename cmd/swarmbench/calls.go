package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/crawl/sitetest"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// calls measures the time that River adds to a scrape.
func (b *bench) calls() error {
	served := serveShop(&sitetest.Shop{Pages: crawlPages})
	defer served.Close()
	product := served.Product(7)
	return b.withServer(func(s *server) error {
		scrape := s.call("site", swarmtab.Args{"action": "scrape", "url": served.URL + product.Path}, product.SKU)
		fetch := s.call("fetch", swarmtab.Args{"url": served.URL + product.Path}, product.SKU)
		if _, err := sample(20, scrape, fetch); err != nil { // warm-up
			return err
		}
		times, err := sample(500, scrape, fetch)
		if err != nil {
			return err
		}
		for _, aim := range []struct{ percent, ms int }{{50, 20}, {99, 60}} {
			ours, direct := percentile(times[0], aim.percent), percentile(times[1], aim.percent)
			printRow(fmt.Sprintf("Warm scrape, percentile %d", aim.percent), showTime(ours), "`fetch` "+showTime(direct),
				"+"+showTime(ours-direct), fmt.Sprintf("≤ +%d ms", aim.ms), ours-direct <= time.Duration(aim.ms)*time.Millisecond)
		}

		crawled := make(chan error, 1)
		go func() {
			_, err := s.crawl(served.schemaCrawl(), served.checkRows)()
			crawled <- err
		}()
		var busy []time.Duration
		for len(crawled) == 0 {
			took, err := scrape()
			if err != nil {
				return err
			}
			busy = append(busy, took)
		}
		printRow("Scrape during a crawl of its host, median and slowest", showTime(percentile(busy, 50))+", "+showTime(slices.Max(busy)), "", "", "", true)
		return <-crawled
	})
}
