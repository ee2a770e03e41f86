package dom

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// ImageRef returns the unresolved address of the picture that an img element shows once it has
// loaded, looking past the placeholders of lazy loading. It is "" if there is only inline data.
func ImageRef(img *html.Node) string {
	for _, name := range []string{"data-src", "data-lazy-src", "data-original", "data-lazy"} {
		if ref := Attr(img, name); isImageRef(ref) {
			return ref
		}
	}
	if ref := largestCandidate(img, "data-srcset", "data-lazy-srcset"); ref != "" {
		return ref
	}
	if ref := Attr(img, "src"); isImageRef(ref) {
		return ref
	}
	if ref := largestCandidate(img, "srcset"); ref != "" {
		return ref
	}
	if img.Parent == nil || img.Parent.DataAtom != atom.Picture {
		return noscriptRef(img)
	}
	for s := img.PrevSibling; s != nil && s.DataAtom != atom.Img; s = s.PrevSibling {
		if ref := largestCandidate(s, "data-srcset", "srcset"); ref != "" {
			return ref
		}
	}
	return ""
}

// noscriptRef reads the plain img element that a lazy one is often followed by.
func noscriptRef(img *html.Node) string {
	next := img.NextSibling
	if next != nil && next.Type == html.TextNode {
		next = next.NextSibling
	}
	if next == nil || next.DataAtom != atom.Noscript {
		return ""
	}
	tokens := html.NewTokenizer(strings.NewReader(strings.TrimSpace(RawText(next))))
	tokens.Next()
	if tag := tokens.Token(); tag.DataAtom == atom.Img {
		return ImageRef(&html.Node{Attr: tag.Attr})
	}
	return ""
}

func isImageRef(ref string) bool {
	ref = strings.TrimSpace(ref)
	return ref != "" && !strings.EqualFold(ref[:min(len(ref), len("data:"))], "data:")
}

// largestCandidate picks from the first of the named srcset attributes that offers an address.
// Candidates end at a comma, but an address may hold commas too, so it ends only at a space.
func largestCandidate(n *html.Node, attributes ...string) string {
	const space = " \t\r\n\f"
	best, bestSize := "", -1.0
	for _, name := range attributes {
		for rest := Attr(n, name); rest != ""; {
			ref, descriptor := strings.TrimLeft(rest, space+","), ""
			rest = ""
			if end := strings.IndexAny(ref, space); end >= 0 {
				ref, rest = ref[:end], ref[end:]
			}
			if !strings.HasSuffix(ref, ",") {
				descriptor, rest, _ = strings.Cut(rest, ",")
			}
			size, err := strconv.ParseFloat(strings.Trim(descriptor, space+"wx"), 64)
			if err != nil {
				size = 1
			}
			if isImageRef(ref) && size > bestSize {
				best, bestSize = strings.TrimRight(ref, ","), size
			}
		}
		if best != "" {
			break
		}
	}
	return best
}
