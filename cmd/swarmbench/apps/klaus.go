package main

import (
	"slices"
	"strings"
)

func klaus(l *lab) {
	args := []string{"--host", "127.0.0.1", "--port", l.port(), "--site-name", "Workshop code"}
	pages := map[string]values{}
	for _, name := range l.several("project", pagesPerSite, pagesPerSite) {
		commits := l.gitRepository(name, l.between(3, 9))
		slices.Reverse(commits)
		var entries []string
		for _, c := range commits {
			for _, path := range c.paths() {
				top, _, _ := strings.Cut(path, "/")
				entries = append(entries, top)
			}
		}
		args = append(args, name)
		pages["/"+name+"/tree/main/"] = values{
			"repo": name, "branch": "main", "top_level_entries": slices.Compact(slices.Sorted(slices.Values(entries))),
			"commits": each(commits, func(c commit) values { return values{"message": c.subject, "author": c.author} }),
		}
	}
	l.start("klaus", args...)
	l.site("klaus-history", text("repo"), text("branch"), texts("top_level_entries").described("Files and folders in the tree"),
		records("commits", text("message"), text("author"))).pages(pages)
}
