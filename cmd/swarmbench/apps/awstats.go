package main

import (
	"fmt"
	"strings"
	"time"
)

const awstatsConfig = `LogFile="access.log"
LogFormat=1
SiteDomain="coast.example"
DirData="."
DNSLookup=0
Lang="en"
`

// awstats reports on a year of a web server's log, a month to a page.
func awstats(l *lab) {
	var log strings.Builder
	months := map[string]values{}
	for month := range pagesPerSite {
		start, visitors := time.Date(2024, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC), l.between(20, 90)
		paths := each(l.several("interest", 3, 7), func(topic string) string { return "/guides/" + slug(topic) + ".html" })
		views, seen, at := map[string]int{}, map[int]bool{}, start
		visits, pages, hits := l.between(100, 300), 0, 0
		for range visits {
			// Visits are more than an hour apart, so each counts as one.
			at = at.Add(time.Duration(l.between(90, 130)) * time.Minute)
			visitor := l.between(1, visitors)
			seen[visitor] = true
			hit := func(path string) {
				hits++
				fmt.Fprintf(&log, "192.0.2.%d - - [%s] \"GET %s HTTP/1.1\" 200 %d \"-\" \"Mozilla/5.0 (X11; Linux x86_64; rv:115.0) Gecko/20100101 Firefox/115.0\"\n",
					visitor, at.Format("02/Jan/2006:15:04:05 -0700"), path, l.between(2000, 90000))
			}
			for range l.between(1, 3) {
				path := l.oneOf(paths...)
				views[path]++
				pages++
				hit(path)
				if l.maybe("picture") != "" {
					hit("/map.png")
				}
			}
		}
		months[fmt.Sprintf("/?config=coast&framename=mainright&year=2024&month=%02d", month+1)] = values{
			"month":           anyOf{start.Format("Jan 2006"), start.Format("Month Jan 2006"), start.Format("January 2006"), start.Format("Jan")},
			"unique_visitors": len(seen), "visits": visits, "page_views": pages, "hits": hits, "last_visit": shownAs(at, "02 Jan 2006 - 15:04", "02 Jan 2006"),
			"top_pages": each(paths, func(path string) values { return values{"url": path, "views": views[path]} })}
	}
	l.write("access.log", log.String())
	l.write("awstats.coast.conf", awstatsConfig)
	// It looks for its settings in the folder that holds it.
	l.run("cp", "/usr/lib/cgi-bin/awstats.pl", ".")
	l.run(l.path("awstats.pl"), "-config=coast", "-update")
	l.serveCGI(l.path("awstats.pl"))
	l.site("awstats-month", text("month").described("The period of the report"), integer("unique_visitors"), integer("visits"), integer("page_views"), integer("hits"), text("last_visit"),
		records("top_pages", text("url"), integer("views"))).pages(months)
}
