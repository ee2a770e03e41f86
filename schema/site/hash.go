package site

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// A Hash stands for a text, a place or both. Short names are digested by FNV-1a, written out since each element
// of each page needs that, and hash/fnv would allocate.
type Hash uint32

const seed, prime Hash = 2166136261, 16777619

// HashOf digests texts.
func HashOf(texts ...string) Hash { return seed.And(texts...) }

// And digests further texts.
func (h Hash) And(texts ...string) Hash {
	for _, text := range texts {
		for i := range len(text) {
			h = (h ^ Hash(text[i])) * prime
		}
		h *= prime
	}
	return h
}

func (h Hash) with(other Hash) Hash { return (h*prime ^ other) * prime }

// stepOf digests an element's tag and its first class, up to any digit or colon, which mostly begins one item's own key.
func stepOf(n *html.Node) Hash {
	h, class := HashOf(n.Data), dom.Attr(n, "class")
	for i := 0; i < len(class) && (class[i] > ':' || class[i] == '-'); i++ {
		h = (h ^ Hash(class[i])) * prime
	}
	return h
}

// PlaceOf digests where an element, or a text's element, stands. It is the same on all pages of a template.
func PlaceOf(n *html.Node) Hash {
	const steps = 3
	place := seed
	for taken := 0; n != nil && taken < steps; n = n.Parent {
		if n.Type == html.ElementNode && n.Data != "body" && n.Data != "html" { // those often have a class for each page
			place, taken = place.with(stepOf(n)), taken+1
		}
	}
	return place
}

// A Set is sorted, and has no repeats.
type Set []Hash

func setOf(hashes []Hash) Set {
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// Has reports whether h is in the set.
func (s Set) Has(h Hash) bool {
	_, found := slices.BinarySearch(s, h)
	return found
}

// Shared returns the hashes that at least three in four of the pages have. It reorders each page's.
func Shared(pages [][]Hash) Set { return sharedBy(pages, max(MinSamples, (3*len(pages)+3)/4)) }

func sharedBy(pages [][]Hash, least int) Set {
	counts := map[Hash]int{}
	var shared []Hash
	for _, page := range pages {
		for _, h := range setOf(page) {
			if counts[h]++; counts[h] == least {
				shared = append(shared, h)
			}
		}
	}
	return setOf(shared)
}

// A template is learnt from MinSamples to MaxSamples pages.
const MinSamples, MaxSamples = 3, 10
