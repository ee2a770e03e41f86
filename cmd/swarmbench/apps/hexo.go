package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// hexo is a job board in the stock theme.
func hexo(l *lab) {
	modules := l.npm("hexo", "hexo@8.1.2", "hexo-theme-landscape@1.1.0", "hexo-renderer-ejs@2.0.0", "hexo-renderer-marked@7.0.1", "hexo-generator-archive@2.0.0")
	check(os.Symlink(modules, l.path("node_modules")))
	l.write("package.json", toJSON(values{"hexo": values{"version": "8.1.2"},
		"dependencies": values{"hexo-renderer-ejs": "*", "hexo-renderer-marked": "*", "hexo-generator-archive": "*"}}))
	l.write("_config.yml", "title: Jobs on the coast\nauthor: Coast Chamber of Trade\nurl: https://jobs.example\ntimezone: UTC\npermalink: ':title/'\n")
	pages := map[string]values{}
	for i, employer := range l.several("business", pagesPerSite, pagesPerSite) {
		job, place, at := l.phrase("job"), l.phrase("place"), l.moment()
		hours, tags, needs := l.oneOf("Full time", "Part time", "Seasonal"), slices.Sorted(slices.Values(l.several("perk", 0, 3))), l.several("requirement", 2, 5)
		pay, name := l.maybe(fmt.Sprintf("£%d.%d0 an hour", l.between(12, 19), l.between(0, 9))), fmt.Sprint(slug(job), "-", i+1)
		front := values{"title": job, "date": at.Format("2006-01-02 15:04:05"), "categories": hours, "tags": tags}
		body := []string{l.prose("advert", 2, 3), "**Employer:** " + employer + "\n**Location:** " + place + when(pay, "\n**Pay:** "+pay),
			"## What you need", lines("- %s", needs), "## How to apply", "Write to " + mailbox(l.phrase("person")) + "."}
		l.write("source/_posts/"+name+".md", "---\n"+toJSON(front)+"\n---\n"+strings.Join(body, "\n\n"))
		pages["/"+name+"/"] = values{"job_title": job, "employer": employer, "location": place, "pay": pay, "posted": at.Format("2006-01-02"),
			"category": hours, "requirements": needs, "tags": tags}
	}
	l.run("node", filepath.Join(modules, "hexo/bin/hexo"), "generate", "--bail")
	l.serveFiles("public")
	l.site("hexo-vacancy", text("job_title"), text("employer"), text("location"), text("pay"), date("posted"), text("category"), texts("requirements"), texts("tags")).pages(pages)
}
