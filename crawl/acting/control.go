package acting

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// quotedAddress finds the addresses in a handler.
var quotedAddress = regexp.MustCompile("['\"`]([^'\"`\\s]*[/?][^'\"`\\s]*)")

// writingRequest finds a request in a handler that is not a GET.
var writingRequest = regexp.MustCompile(`(?i)['"](?:post|put|patch|delete)['"]|\.(?:post|put|patch|delete|submit)\(`)

// Control reports whether pressing an element of the page at base may act, by the signs of a link and of each address
// that the element names. A verb counts anywhere in its label, and so does a form or a request that it would post.
func Control(element *html.Node, base string) bool {
	if Link(element, scope.URL{}) >= Phrase || writingMethods[strings.ToLower(dom.Attr(element, "formmethod"))] {
		return true
	}
	label := dom.Text(element) + " " + dom.Attr(element, "aria-label") + " " + dom.Attr(element, "title") + " " + dom.Attr(element, "value")
	if verbs.among(vocab.Split(label)) {
		return true
	}
	return slices.ContainsFunc(element.Attr, func(attr html.Attribute) bool {
		return isHandler(attr) && writingRequest.MatchString(attr.Val) || slices.ContainsFunc(addressesIn(attr), func(ref string) bool {
			u, ok := scope.Resolve(base, ref)
			return ok && (Address(u) || scope.LogsOut(u))
		})
	})
}

func isHandler(attr html.Attribute) bool {
	return strings.HasPrefix(attr.Key, "on") || strings.Contains(attr.Key, "click") || strings.HasPrefix(attr.Val, "javascript:")
}

func addressesIn(attr html.Attribute) (refs []string) {
	if isHandler(attr) {
		for _, match := range quotedAddress.FindAllStringSubmatch(attr.Val, -1) {
			refs = append(refs, match[1])
		}
		return refs
	}
	if slices.ContainsFunc([]string{"href", "url", "formaction", "hx-get"}, func(name string) bool { return strings.HasSuffix(attr.Key, name) }) {
		return []string{attr.Val}
	}
	return nil
}
