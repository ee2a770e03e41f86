package state

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// LinkedData returns the JSON-LD of a page as valid JSON: that of its scripts, mended where that is safe, and that which
// its state would add to the page. It calls read only if the state may have some.
func LinkedData(scripts []*html.Node, read func() *State) []string {
	var blocks []string
	written, mentioned, streamed := 0, 0, false
	for _, script := range scripts {
		source := dom.RawText(script)
		if strings.Contains(strings.ToLower(dom.Attr(script, "type")), "ld+json") {
			blocks, written = append(blocks, Mend(source)...), written+1
		} else if strings.Contains(source[:min(len(source), maxNameBytes)], "self.__next_") {
			mentioned, streamed = mentioned+strings.Count(source, "ld+json"), true
		}
	}
	// A stream repeats the scripts that the server wrote. It may also be cut in the middle of a word.
	if !streamed || written > 0 && mentioned <= written {
		return blocks
	}
	known := map[string]bool{}
	for _, block := range blocks {
		known[strings.TrimSpace(block)] = true
	}
	seen := map[*Node]bool{}
	each(rootsOf(read().Blobs), func(n *Node) {
		source := cmp.Or(n.Get("dangerouslySetInnerHTML").Get("__html"), n.Get("children"))
		if n.Get("type").String() != "application/ld+json" || seen[source] {
			return
		}
		seen[source] = true
		for _, block := range Mend(source.String()) {
			if block = strings.TrimSpace(block); !known[block] {
				blocks, known[block] = append(blocks, block), true
			}
		}
	})
	return blocks
}
