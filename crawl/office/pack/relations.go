package pack

import (
	"net/url"
	"path"
	"strings"
)

// Relations are what an OOXML part refers to, by ID and by kind. A kind is the last word of a relationship's type.
type Relations struct {
	file                *Package
	parts, links, kinds map[string]string
}

// Relations reads the relationships of a part, or of the container itself for "".
func (p *Package) Relations(name string) Relations {
	folder, file := path.Split(name)
	r := Relations{file: p, parts: map[string]string{}, links: map[string]string{}, kinds: map[string]string{}}
	root := p.Tree(folder + "_rels/" + file + ".rels")
	defer p.Release(root)
	for e := range root.Each("Relationship") {
		target := e.Attr("Target")
		if e.Attr("TargetMode") == "External" {
			r.links[e.Attr("Id")] = target
			continue
		}
		if !strings.HasPrefix(target, "/") {
			target = path.Join(folder, target)
		}
		if plain, err := url.PathUnescape(target); err == nil && !p.Has(target) {
			target = plain
		}
		r.parts[e.Attr("Id")] = target
		if kind := path.Base(e.Attr("Type")); r.kinds[kind] == "" {
			r.kinds[kind] = target
		}
	}
	return r
}

// Part returns the name of the part with an ID, or "".
func (r Relations) Part(id string) string { return r.parts[id] }

// Link returns the address outside the file with an ID, or "".
func (r Relations) Link(id string) string { return r.links[id] }

// LinkTo is Link with a place in the target, which may be "". Each such copy of an address counts as unpacked.
func (r Relations) LinkTo(id, anchor string) string {
	if link := r.links[id]; link == "" || anchor == "" || !r.file.spend(uint64(len(link))) {
		return link
	}
	return r.links[id] + "#" + anchor
}

// First returns the name of the first part of a kind, or "".
func (r Relations) First(kind string) string { return r.kinds[kind] }
