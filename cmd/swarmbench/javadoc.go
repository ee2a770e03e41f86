package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"

	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

const (
	javadocFolder = "/usr/share/doc/openjdk-17-doc/api"
	javadocSchema = `{"type": "object", "properties": {"title": {"type": "string"}, "module": {"type": "string"}, "package": {"type": "string"}}}`
	// leastClasses is well below the number of class pages among the site's first 5,000.
	leastClasses = 1000
)

// javadoc crawls a real site that was not written for the benchmark.
func (b *bench) javadoc() error {
	site := httptest.NewServer(http.FileServer(http.Dir(javadocFolder)))
	defer site.Close()
	check := func(records []record) error { return checkClasses(site.URL, records) }
	return b.withServer(func(s *server) error {
		times, err := medians(b.runs, b.colly(check, javadocSite, site.URL+"/"), s.crawl(javadocCrawl(site.URL), checkClassRows(site.URL)))
		if err != nil {
			return err
		}
		reportRatio("OpenJDK 17 API pages, 5,000", times[1], "colly", times[0], 0)
		return s.reportMemory("Peak memory over those crawls", peakMemory, 150)
	})
}

func javadocCrawl(origin string) swarmtab.Args {
	return swarmtab.Args{"url": origin + "/", "schema": json.RawMessage(javadocSchema), "limit": crawlPages, "concurrency": concurrency}
}

func checkClassRows(origin string) func(string, []swarmtab.Row) error {
	return func(_ string, rows []swarmtab.Row) error {
		records := make([]record, len(rows))
		for i, row := range rows {
			envelope, _ := row.Envelope() // the site has a few dead links
			records[i] = record{row.URL, envelope.Data}
		}
		return checkClasses(origin, records)
	}
}

// checkClasses compares each class page's values with its path, which is module/package/Class.html.
func checkClasses(origin string, records []record) error {
	classes := 0
	for _, r := range records {
		folder, file := path.Split(strings.TrimPrefix(r.URL, origin+"/"))
		module, packagePath, nested := strings.Cut(strings.TrimSuffix(folder, "/"), "/")
		if !nested || strings.Contains(packagePath+file, "-") || r.Data == nil { // only non-class pages have a hyphen
			continue
		}
		var got struct{ Title, Module, Package string }
		if err := json.Unmarshal(r.Data, &got); err != nil {
			return err
		}
		if got.Module != module || got.Package != strings.ReplaceAll(packagePath, "/", ".") || !strings.Contains(got.Title, strings.TrimSuffix(file, ".html")) {
			return fmt.Errorf("%s gave %s", r.URL, r.Data)
		}
		classes++
	}
	if classes < leastClasses {
		return fmt.Errorf("only %d class pages were found", classes)
	}
	return nil
}
