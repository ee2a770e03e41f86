package main

import (
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/crawl/sitetest"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

const (
	largeCrawlPages = 10 * crawlPages
	rowsPerRead     = 100
)

// scaled is the cost of crawls of one size.
type scaled struct {
	took      time.Duration
	megabytes int
	// reads holds the times to read the first page of rows, and the last.
	reads []time.Duration
}

func (b *bench) scale() error {
	small, err := b.crawlOfSize(crawlPages)
	if err != nil {
		return err
	}
	large, err := b.crawlOfSize(largeCrawlPages)
	if err != nil {
		return err
	}
	reportRatio("Shop of 50,000 pages", large.took, "5,000 pages", small.took, 11)
	growth := float64(large.megabytes) / float64(small.megabytes)
	printRow("Its peak memory", fmt.Sprintf("%d MB", large.megabytes), fmt.Sprintf("5,000 pages %d MB", small.megabytes), fmt.Sprintf("%.2f", growth), "≤ 2", growth <= 2)
	reportRatio("Reading its last 100 rows", large.reads[1], "its first", large.reads[0], 0)
	return nil
}

func (b *bench) crawlOfSize(pages int) (cost scaled, err error) {
	served := serveShop(&sitetest.Shop{Pages: pages})
	defer served.Close()
	err = b.withServer(func(s *server) error {
		if err := s.configure(map[string]any{"max_crawl_pages": largeCrawlPages, "job_retention_mib": 256, "agent_retention_mib": 256}); err != nil {
			return err
		}
		times, err := medians(b.runs, s.crawl(served.schemaCrawl(), func(job string, rows []swarmtab.Row) (err error) {
			read := func(offset int) timed {
				return s.call("site", swarmtab.Args{"action": "status", "job": job, "offset": offset, "limit": rowsPerRead}, fmt.Sprintf("#%d ", offset))
			}
			if cost.reads, err = medians(21, read(0), read(len(rows)-rowsPerRead)); err != nil {
				return err
			}
			return served.checkRows(job, rows)
		}))
		if err != nil {
			return err
		}
		cost.took = times[0]
		cost.megabytes, err = s.megabytes(peakMemory)
		return err
	})
	return cost, err
}
