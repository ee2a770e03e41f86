package main

import (
	"slices"
	"time"
)

func gitweb(l *lab) {
	pages := map[string]values{}
	for _, name := range l.several("project", pagesPerSite, pagesPerSite) {
		folder, purpose, owner := "git/"+name+".git", l.phrase("purpose"), l.phrase("person")
		commits := l.gitRepository(folder, l.between(3, 9))
		slices.Reverse(commits)
		l.write(folder+"/description", purpose)
		cloneURL := l.maybe("https://git.example.org/" + name + ".git")
		l.write(folder+"/cloneurl", cloneURL)
		l.run("git", "-C", folder, "config", "gitweb.owner", owner)
		tags := each(l.several("version", 0, 3), func(version string) string { return "v" + version })
		for i, tag := range tags {
			l.run("git", "-C", folder, "tag", tag, commits[i].id)
		}
		branches := each(l.several("topic", 0, 2), slug)
		for _, branch := range branches {
			l.run("git", "-C", folder, "branch", branch, commits[l.between(1, 2)].id)
		}
		// The short log cuts long subjects, so a label has the author and date only.
		pages["/?p="+name+".git;a=summary"] = values{
			"repository": anyOf{name + ".git", name}, "description": purpose, "owner": owner, "last_change": commits[0].committed().Format(time.DateOnly),
			"clone_url": cloneURL, "tags": tags, "branches": append([]string{"main"}, branches...),
			"recent_commits": each(commits, func(c commit) values { return values{"date": c.committed().Format(time.DateOnly), "author": c.author} }),
		}
	}
	l.setenv("GITWEB_CONFIG=" + l.write("gitweb.conf", "$projectroot = $projects_list = '"+l.path("git")+"';"))
	l.serveCGI("/usr/share/gitweb/gitweb.cgi")
	l.site("gitweb-summary", text("repository"), text("description"), text("owner"), date("last_change"), text("clone_url"),
		texts("tags"), texts("branches"), records("recent_commits", date("date"), text("author"))).pages(pages)
}
