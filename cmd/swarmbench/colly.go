package main

import (
	"bufio"
	"encoding/json"
	"log"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/gocolly/colly/v2"
	"github.com/gocolly/colly/v2/queue"

	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

const collyCommand = "colly"

// The sites for which the scraper has selectors.
const (
	shopSite    = "shop"
	javadocSite = "javadoc"
)

// scrapeWithColly is a scraper as a careful Go programmer would write it for
// one site: selectors by hand, reused connections, and no checkpoint.
func scrapeWithColly(site, start string) {
	first, err := url.Parse(start)
	if err != nil {
		log.Fatal(err)
	}
	origin := first.Scheme + "://" + first.Host + "/"
	collector := colly.NewCollector(colly.URLFilters(regexp.MustCompile("^"+regexp.QuoteMeta(origin))), colly.MaxBodySize(0))
	collector.WithTransport(&http.Transport{MaxIdleConnsPerHost: concurrency})
	pending, _ := queue.New(concurrency, &queue.InMemoryQueueStorage{MaxSize: crawlPages})

	var mu sync.Mutex
	seen := map[string]bool{start: true}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	emit := func(page *colly.HTMLElement, values any) {
		data, _ := json.Marshal(values)
		line, _ := json.Marshal(record{page.Request.URL.String(), data})
		mu.Lock()
		defer mu.Unlock()
		_, _ = out.Write(append(line, '\n')) // a lost line fails the check of the rows
	}
	collector.OnHTML("a[href]", func(link *colly.HTMLElement) {
		address, _, _ := strings.Cut(link.Attr("href"), "#")
		if strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "//") {
			address = origin + address[1:] // avoids colly's slow URL resolver
		} else {
			address = link.Request.AbsoluteURL(address)
		}
		mu.Lock()
		fresh := strings.HasPrefix(address, origin) && !seen[address] && len(seen) < crawlPages
		if fresh {
			seen[address] = true
		}
		mu.Unlock()
		if fresh {
			_ = pending.AddURL(address)
		}
	})
	if site == shopSite {
		collector.OnHTML("main article", func(page *colly.HTMLElement) {
			facts := page.ChildTexts("table.facts td")
			price, _ := strconv.ParseFloat(strings.NewReplacer("$", "", ",", "").Replace(facts[0]), 64)
			emit(page, sitetest.Product{Title: page.ChildText("h1"), Price: price, SKU: facts[1], InStock: facts[2] == "In stock"})
		})
	} else {
		collector.OnHTML("html", func(page *colly.HTMLElement) {
			emit(page, map[string]string{
				"title":   page.ChildText("h1"),
				"module":  page.ChildText(".module-label-in-type + a, .module-label-in-package + a"),
				"package": page.ChildText(".package-label-in-type + a"),
			})
		})
	}
	_ = pending.AddURL(start)
	if err := pending.Run(collector); err != nil {
		log.Fatal(err)
	}
}
