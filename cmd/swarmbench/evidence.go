package main

import "github.com/swarmtab/swarmtab/crawl/sitetest"

// evidence measures what it costs to read the shop's pages in the light of each other.
func (b *bench) evidence() error {
	return b.withServer(func(s *server) error {
		if err := b.costOfEvidence(s, "Shop from JSON-LD, with site evidence", sitetest.JSONLD); err != nil {
			return err
		}
		return b.costOfEvidence(s, "Shop from labels, with site evidence", sitetest.Labels)
	})
}

func (b *bench) costOfEvidence(s *server, work string, style sitetest.Style) error {
	served := serveShop(&sitetest.Shop{Pages: crawlPages, Style: style})
	defer served.Close()
	alone := served.schemaCrawl()
	alone["site_evidence"] = false
	times, err := medians(b.runs, s.crawl(served.schemaCrawl(), served.checkRows), s.crawl(alone, served.checkRows))
	if err == nil {
		reportRatio(work, times[0], "`site_evidence: false`", times[1], 1)
	}
	return err
}
