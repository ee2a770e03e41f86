package records

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// linksLikeness ranks a list found only by similar URLs below one whose records have similar markup.
const linksLikeness = 0.6

// findLinks returns a list for each set of links whose addresses look alike.
// Pages that were written by hand have no other regularity.
func findLinks(top *box) []*List {
	var groups [][]*box
	places := map[string]int{}
	var visit func(b *box)
	visit = func(b *box) {
		if b.links == 0 || b.prominence < inAside {
			return
		}
		if ref := linkOf(b.node); ref != "" {
			pattern := patternOf(ref)
			if _, ok := places[pattern]; !ok {
				places[pattern] = len(groups)
				groups = append(groups, nil)
			}
			groups[places[pattern]] = append(groups[places[pattern]], b)
		}
		for _, kid := range b.kids {
			visit(kid)
		}
	}
	visit(top)
	var lists []*List
	for _, links := range groups {
		if records := aroundLinks(links); len(records) > 1 || IsFile(linkOf(links[0].node)) {
			lists = append(lists, newList(Links, records, linksLikeness))
		}
	}
	return lists
}

// IsFile reports whether an address names a document, an archive or a recording.
func IsFile(ref string) bool {
	ref, _, _ = strings.Cut(ref, "#")
	ref, query, _ := strings.Cut(strings.ToLower(ref), "?")
	return slices.ContainsFunc([]string{path.Ext(ref), path.Ext(query)}, func(extension string) bool {
		return vocab.Words("file-extension")[vocab.Key(extension)]
	})
}

// patternOf returns a key that is equal for similar addresses: all files, the pages of one folder, or one script with
// the same first parameter.
func patternOf(ref string) string {
	if IsFile(ref) {
		return "file"
	}
	if _, rest, absolute := strings.Cut(ref, "://"); absolute {
		ref = strings.TrimPrefix(rest, "www.")
	}
	ref, query, _ := strings.Cut(ref, "?")
	if name, _, ok := strings.Cut(query, "="); ok && path.Ext(ref) != "" {
		return ref + "?" + name
	}
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, path.Dir(strings.TrimSuffix(ref, "/")))
}

// aroundLinks makes a record of the largest box around each link that holds no other of the links.
func aroundLinks(links []*box) []Record {
	const shared = "\x00"
	owners := map[*box]string{}
	for _, link := range links {
		ref := linkOf(link.node)
		for b := link; b != nil && owners[b] != shared && owners[b] != ref; b = b.parent {
			if owners[b] == "" {
				owners[b] = ref
			} else {
				owners[b] = shared
			}
		}
	}
	var records []Record
	taken := map[*box]bool{}
	for _, link := range links {
		b := link
		for b.parent != nil && owners[b.parent] != shared && b.parent.bytes <= 4*fullRecordBytes && !b.is(atom.Tr) && !b.is(atom.Li) {
			b = b.parent
		}
		if taken[b] {
			continue
		}
		taken[b] = true
		r := Record{Sections: b.section, pieces: []piece{{box: b}}, link: link}
		if b.parent != nil {
			seen := map[string]int{}
			for _, other := range b.line() {
				if other.links == 0 && !other.empty() {
					r.pieces = append(r.pieces, piece{box: other, slot: "+" + step(other, seen)})
				}
			}
		}
		records = append(records, r)
	}
	return records
}

// IsOfFiles reports whether l is the list of all links to files.
func (l *List) IsOfFiles() bool { return l.Form == Links && IsFile(linkOf(l.Records[0].link.node)) }

// Outside returns the records of a list of links that are in the page's content but in no record of other.
func (l *List) Outside(other *List) *List {
	taken := map[*box]bool{}
	for _, r := range other.Records {
		for _, p := range r.pieces {
			taken[p.box] = true
		}
	}
	rest := &List{Form: l.Form}
	for _, r := range l.Records {
		b := r.link
		for b != nil && !taken[b] {
			b = b.parent
		}
		if b == nil && r.link.prominence == 1 {
			rest.Records = append(rest.Records, r)
		}
	}
	return rest
}
