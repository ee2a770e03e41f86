package main

import "time"

func cgit(l *lab) {
	commits := l.gitRepository("tidewatch.git", pagesPerSite+1)
	l.setenv("CGIT_CONFIG=" + l.write("cgitrc", "virtual-root=/\nrepo.url=tidewatch\nrepo.desc=Tide tables for small harbours\n"+
		"repo.owner=Maren Vogt\nrepo.path="+l.path("tidewatch.git")+"\n"))
	l.serveCGI("/usr/lib/cgit/cgit.cgi")

	s := l.site("cgit-commit", text("commit_hash"), text("subject"), text("author"), text("committer"), date("date").described("When the change was authored"),
		text("parent"), texts("files_changed"), integer("insertions"))
	for i, c := range commits[1:] {
		s.page("/tidewatch/commit/?id="+c.id, values{
			"commit_hash": c.id, "subject": c.subject, "author": anyOf{c.author, mailbox(c.author)}, "committer": anyOf{c.committer, mailbox(c.committer)},
			"date": c.at.Format(time.DateOnly), "parent": commits[i].id, "files_changed": c.paths(), "insertions": c.added,
		})
	}
}
