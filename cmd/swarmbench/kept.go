package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/swarmtab/swarmtab/api/local"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/queue"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// metered is a site that counts its requests, and the bytes of its bodies with status 200.
type metered struct {
	http.Handler
	requests, bytes atomic.Int64
}

type meteredReply struct {
	http.ResponseWriter
	site   *metered
	status int
}

func (m *metered) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.requests.Add(1)
	m.Handler.ServeHTTP(&meteredReply{w, m, http.StatusOK}, r)
}

func (r *meteredReply) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *meteredReply) Write(body []byte) (int, error) {
	if r.status == http.StatusOK {
		r.site.bytes.Add(int64(len(body)))
	}
	return r.ResponseWriter.Write(body)
}

func (b *bench) kept() error {
	for _, measure := range []func() error{b.costOfKeeping, b.keptShop, b.keptJavadoc} {
		if err := measure(); err != nil {
			return err
		}
	}
	return nil
}

// costOfKeeping gives each side a server of its own, so that each has its own peak.
func (b *bench) costOfKeeping() error {
	served := serveShop(&sitetest.Shop{Pages: crawlPages})
	defer served.Close()
	unkept := served.schemaCrawl()
	unkept["archive"] = false
	return b.withServer(func(with *server) error {
		return b.withServer(func(without *server) error {
			times, err := medians(b.runs, with.crawl(served.schemaCrawl(), served.checkRows), without.crawl(unkept, served.checkRows))
			if err != nil {
				return err
			}
			reportRatio("Shop, keeping its pages", times[0], "`archive: false`", times[1], 1.15)
			peak, err := with.megabytes(peakMemory)
			if err != nil {
				return err
			}
			other, err := without.megabytes(peakMemory)
			printRow("Its peak memory", fmt.Sprint(peak, " MB"), fmt.Sprint("`archive: false` ", other, " MB"), fmt.Sprintf("%+d MB", peak-other), "≤ +20 MB", peak-other <= 20)
			return err
		})
	})
}

func (b *bench) keptShop() error {
	pages := &sitetest.Shop{Pages: crawlPages}
	site := &metered{Handler: pages}
	served := shop{pages, httptest.NewServer(site)}
	defer served.Close()
	return b.withServer(func(s *server) error {
		_, err := s.readAgain("shop", site, served.schemaCrawl(), served.checkRows, 20)
		return err
	})
}

func (b *bench) keptJavadoc() error {
	site := &metered{Handler: http.FileServer(http.Dir(javadocFolder))}
	served := httptest.NewServer(site)
	defer served.Close()
	return b.withServer(func(s *server) error {
		job, err := s.readAgain("OpenJDK", site, javadocCrawl(served.URL), checkClassRows(served.URL), 10)
		if err != nil {
			return err
		}
		site.bytes.Store(0)
		took, err := s.job("refresh", swarmtab.Args{"job": job, "only_changes": true}, func(_ string, rows []swarmtab.Row) error {
			if len(rows) > 0 {
				return fmt.Errorf("the refresh of an unchanged site gave a row for %s", rows[0].URL)
			}
			return nil
		})()
		sent := site.bytes.Load()
		printRow("Refreshing OpenJDK, unchanged", showTime(took), fmt.Sprint(sent, " bytes of bodies"), "", "0 bytes", sent == 0)
		return err
	})
}

// readAgain crawls a site, reports what its pages take and how fast they are read again, and returns the job.
func (s *server) readAgain(name string, site *metered, args swarmtab.Args, check func(string, []swarmtab.Row) error, leastRatio float64) (job string, err error) {
	if job, err = s.agent.StartJob(s.ctx, "crawl", args); err != nil {
		return "", err
	}
	status, err := s.agent.WaitJob(s.ctx, job)
	if err != nil {
		return "", err
	}
	if status.Archived != crawlPages {
		return "", fmt.Errorf("%d pages were kept. %s", status.Archived, status.Note)
	}
	usage, err := s.archiveUsage()
	if err != nil {
		return "", err
	}
	raw := float64(site.bytes.Load())
	ratio := raw / float64(usage.Bytes)
	printRow("Kept pages of the "+name+" crawl", fmt.Sprintf("%.1f MB", float64(usage.Bytes)/1e6), fmt.Sprintf("raw %.0f MB", raw/1e6),
		fmt.Sprintf("1/%.1f", ratio), fmt.Sprintf("≤ 1/%.0f", leastRatio), ratio >= leastRatio)

	reextract := s.job("reextract", swarmtab.Args{"job": job}, check)
	times, err := medians(s.runs, s.crawl(args, check), func() (time.Duration, error) {
		before := site.requests.Load()
		took, err := reextract()
		if asked := site.requests.Load() - before; err == nil && asked > 0 {
			err = fmt.Errorf("the reextract made %d requests", asked)
		}
		return took, err
	})
	if err == nil {
		reportRatio("Reextracting them", times[1], "the crawl", times[0], 1)
	}
	return job, err
}

func (s *server) archiveUsage() (usage queue.PageUsage, err error) {
	owner, err := local.Connect(s.ctx, datadir.Dir(s.dir))
	if err == nil {
		err = owner.Do(s.ctx, http.MethodGet, "/owner/archive", nil, &usage)
	}
	return usage, err
}
