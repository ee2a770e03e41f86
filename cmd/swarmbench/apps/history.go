package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// commit is a made-up change to a repository.
type commit struct {
	id, author, committer, subject, body string
	at                                   time.Time
	added                                int
	// files holds the new content of each changed file.
	files map[string]string
}

func (c commit) paths() []string { return slices.Sorted(maps.Keys(c.files)) }

func (c commit) committed() time.Time { return c.at.Add(25 * time.Minute) }

func (c commit) message() string { return strings.TrimSpace(c.subject + "\n\n" + c.body) }

// history returns n commits, oldest first, that only add lines.
func (v inventor) history(n int) []commit {
	var commits []commit
	tree, at := map[string]string{}, v.moment()
	for range n {
		at = v.after(at)
		c := commit{author: v.phrase("person"), subject: v.phrase("change"), body: v.prose("reason", 0, 2), at: at, files: map[string]string{}}
		c.committer = v.oneOf(c.author, v.phrase("person"))
		for _, path := range v.several("file", 1, 4) {
			code := v.several("code", 1, 5)
			c.added += len(code)
			tree[path] += lines("%s", code)
			c.files[path] = tree[path]
		}
		commits = append(commits, c)
	}
	return commits
}

// gitRepository makes a bare repository with n commits on main, and returns them oldest first.
func (l *lab) gitRepository(folder string, n int) []commit {
	commits := l.history(n)
	var stream strings.Builder
	for _, c := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\nauthor %s %d +0000\ncommitter %s %d +0000\ndata %d\n%s\n",
			mailbox(c.author), c.at.Unix(), mailbox(c.committer), c.committed().Unix(), len(c.message()), c.message())
		for _, path := range c.paths() {
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(c.files[path]), c.files[path])
		}
	}
	l.run("git", "init", "-q", "--bare", "-b", "main", folder)
	l.feed(stream.String(), "git", "-C", folder, "fast-import", "--quiet")
	for i, id := range strings.Fields(l.run("git", "-C", folder, "rev-list", "--reverse", "main")) {
		commits[i].id = id
	}
	return commits
}
