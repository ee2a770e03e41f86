package main

import (
	"hash/crc32"
	"time"

	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

const delayedConcurrency = 32

func hashOf(path string) uint32 { return crc32.ChecksumIEEE([]byte(path)) }

// usualDelay is from 80 to 120 ms, and always the same for a path.
func usualDelay(path string) time.Duration {
	return time.Duration(80+hashOf(path)%41) * time.Millisecond
}

func longTailDelay(path string) time.Duration {
	if hashOf(path)%200 == 0 {
		return 3 * time.Second
	}
	return usualDelay(path)
}

// delays compares a crawl of a slow site with the least time that its concurrency allows.
func (b *bench) delays() error {
	return b.withServer(func(s *server) error {
		for _, c := range []struct {
			work string
			site *sitetest.Shop
			aim  float64
		}{
			{"Replies delayed about 100 ms", &sitetest.Shop{Pages: crawlPages, Delay: usualDelay}, 1.1},
			{"The same, listings chained by `rel=next`", &sitetest.Shop{Pages: crawlPages, Delay: usualDelay, Chained: true}, 1.1},
			{"The same, one page in 200 takes 3 s", &sitetest.Shop{Pages: crawlPages, Delay: longTailDelay}, 1.25},
		} {
			var sum time.Duration
			for _, path := range c.site.Paths() {
				sum += c.site.Delay(path)
			}
			served := serveShop(c.site)
			args := served.schemaCrawl()
			args["concurrency"] = delayedConcurrency
			times, err := medians(b.runs, s.crawl(args, served.checkRows))
			served.Close()
			if err != nil {
				return err
			}
			reportRatio(c.work, times[0], "the limit", sum/delayedConcurrency, c.aim)
		}
		return nil
	})
}
