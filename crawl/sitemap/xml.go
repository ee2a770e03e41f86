package sitemap

import (
	"slices"
	"strings"
)

// format names the elements of one kind of XML file.
type format struct {
	entries []string
	// location is the child of an entry that holds its address.
	location string
}

var (
	sitemapFormat = format{[]string{"url", "sitemap"}, "loc"}
	feedFormat    = format{[]string{"item", "entry"}, "link"}
	// formats is keyed by root element.
	formats = map[string]format{"urlset": sitemapFormat, "sitemapindex": sitemapFormat, "rss": feedFormat, "rdf": feedFormat, "feed": feedFormat}
)

// xmlReader starts afresh at each entry's start tag, so that no fault reaches past its own entry.
type xmlReader struct {
	found *entries
	format
	root       string
	rootClosed bool
	entry      entry
}

// entry is the state of the entry being read. Between entries its name is empty.
type entry struct {
	name string
	// open holds the open elements within it.
	open []string
	// address is the text of its location element so far, while reading is set.
	address []byte
	reading bool
	// located says that an address was read. damaged says that there are signs of one that was not.
	located, damaged bool
}

// readXML skips whatever precedes the root element, such as a script's warnings. It is false if there is no root.
func readXML(text string, found *entries) (isXML bool, err error) {
	r := xmlReader{found: found}
	for t := range tokens(text) {
		kind, isRoot := formats[t.name]
		switch {
		case r.root == "" && t.name == "html":
			return false, nil
		case t.kind == startTag && isRoot && (r.root == "" || r.rootClosed):
			r.format, r.root, r.rootClosed = kind, t.name, false
		case t.kind == startTag && r.root == "" && t.name == "url": // the root's start tag is broken
			r.format, r.root = sitemapFormat, "urlset"
			r.read(t)
		case t.kind == startTag && r.root == "" && t.name == "sitemap":
			r.format, r.root = sitemapFormat, "sitemapindex"
			r.read(t)
		case t.kind == endTag && isRoot && t.name == r.root:
			r.endEntry()
			r.rootClosed = true
		case r.root != "":
			r.read(t)
		}
	}
	if r.root != "" && !r.rootClosed {
		return true, errCut
	}
	r.endEntry()
	return r.root != "", nil
}

func (r *xmlReader) read(t token) {
	e := &r.entry
	switch {
	case t.kind == startTag && slices.Contains(r.entries, t.name):
		r.endEntry()
		r.entry.name = t.name
	case t.kind == endTag && slices.Contains(r.entries, t.name):
		e.damaged = e.damaged || e.name == "" // its start tag was broken
		r.endEntry()
	case e.reading:
		r.readAddress(t)
	case t.kind == startTag:
		r.startElement(t)
	case t.kind == endTag:
		if i := slices.Index(e.open, t.name); i >= 0 {
			e.open = e.open[:i]
		} else if t.name == r.location && e.name != "" {
			e.damaged = true
		}
	case e.name != "" && len(e.open) == 0 && strings.Contains(t.text, "/"):
		e.damaged = true // an address outside its element
	}
}

func (r *xmlReader) startElement(t token) {
	e := &r.entry
	switch {
	case t.name == r.location && e.name != "" && len(e.open) == 0:
		e.reading, e.address = true, nil
		if rel, given := t.attr("rel"); given && rel != "alternate" {
			return
		}
		e.damaged = true // until an address is read
		if href, ok := t.attr("href"); ok && e.name == "entry" {
			r.add(href)
		}
	case len(e.open) < maxNesting:
		if t.name == "link" && e.name == "url" {
			r.addAlternate(t)
		}
		e.damaged = e.damaged || r.signalsAddress(t)
		e.open = append(e.open, t.name)
	case e.name == "" && !r.rootClosed:
		r.found.tooLarge = true
	}
}

// signalsAddress reports whether an element that is not read as a location shows that there should be one. A feed has
// links of its own, and an RSS item need not have any.
func (r *xmlReader) signalsAddress(t token) bool {
	switch r.entry.name {
	case "":
		return t.name == "loc" && r.location == "loc"
	case "item":
		return t.name == "link"
	}
	return true
}

func (r *xmlReader) readAddress(t token) {
	e := &r.entry
	switch {
	case t.kind == characters:
		e.address = append(e.address, unescape(t.text)...)
	case t.kind == cdata:
		e.address = append(e.address, t.text...)
	case t.kind == endTag && t.name == r.location:
		e.reading = false
		if e.name != "entry" {
			r.add(string(e.address))
		}
	default:
		e.reading, e.damaged = false, true
		r.read(t)
	}
}

func (r *xmlReader) add(address string) {
	list := &r.found.Pages
	if r.entry.name == "sitemap" {
		list = &r.found.Sitemaps
	}
	r.found.add(list, address)
	r.entry.located = r.entry.located || trim(address) != ""
}

// addAlternate leaves out a link with no language, which is to the same page for another device.
func (r *xmlReader) addAlternate(link token) {
	if _, translated := link.attr("hreflang"); translated {
		href, _ := link.attr("href")
		r.found.add(&r.found.Alternates, href)
	}
}

func (r *xmlReader) endEntry() {
	if e := r.entry; e.reading || e.damaged && !e.located {
		r.found.broken++
	}
	r.entry = entry{}
}
