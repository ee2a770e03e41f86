package acting

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

const (
	// maxLabelBytes is the longest label that is read for a command.
	maxLabelBytes = 120
	// maxNodes bounds the search for an icon or a button inside a link.
	maxNodes = 12
)

// Sign is what a link's element shows of an action. A higher one is surer.
type Sign int

const (
	// Titled is a link with words, none of them a command.
	Titled Sign = iota
	// Wordless is a link that shows nothing either way.
	Wordless
	// Phrase is a label such as "Remove old entries", which may also be a page's title.
	Phrase
	// Command is a bare verb, or a request for confirmation.
	Command
	// OtherMethod is a link that a script sends as a POST or DELETE. The same URL is often an ordinary page under GET.
	OtherMethod
)

// Link judges the element of a link to u.
func Link(element *html.Node, u scope.URL) Sign {
	switch {
	case slices.ContainsFunc(element.Attr, setsMethod):
		return OtherMethod
	case slices.ContainsFunc(firstNodes(element), func(n *html.Node) bool { return slices.ContainsFunc(n.Attr, asksToConfirm) }):
		return Command
	}
	text, short := dom.ShortText(element, maxLabelBytes)
	labels, sign := []string{dom.Attr(element, "aria-label"), dom.Attr(element, "title")}, Titled
	if short {
		labels = append(labels, text)
	}
	wordless := short && isSymbol(text)
	if wordless {
		labels, sign = append(labels, iconLabels(element)...), Wordless
	}
	for _, label := range labels {
		sign = max(sign, labelSign(label, u, wordless))
	}
	return sign
}

// setsMethod knows data-method, data-turbo-method and their like, and the attributes of htmx.
func setsMethod(attr html.Attribute) bool {
	_, htmx, _ := strings.Cut(attr.Key, "hx-")
	return writingMethods[htmx] || strings.HasSuffix(attr.Key, "method") && writingMethods[strings.ToLower(attr.Val)]
}

func asksToConfirm(attr html.Attribute) bool {
	runsScript := strings.HasPrefix(attr.Key, "on") || strings.Contains(attr.Key, "click") || attr.Key == "data-action"
	return strings.Contains(attr.Key, "confirm") ||
		runsScript && strings.Contains(strings.ToLower(attr.Val), "confirm") ||
		(attr.Key == "class" || attr.Key == "data-toggle") && slices.Contains(vocab.Split(attr.Val), "confirm")
}

// isSymbol reports whether text is at most one letter, as in "×" and "[x]".
func isSymbol(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsDigit(r) || isUnspaced(r) }) && len(strings.Join(vocab.Split(text), "")) <= 1
}

// firstNodes returns a link and the first of the nodes inside it.
func firstNodes(link *html.Node) (nodes []*html.Node) {
	for n := link; n != nil && len(nodes) < maxNodes; n = dom.Next(n, link) {
		nodes = append(nodes, n)
	}
	return nodes
}

// iconLabels returns what the images, buttons and classes of a link without words call it.
func iconLabels(link *html.Node) (labels []string) {
	for _, n := range firstNodes(link) {
		if n.Type == html.TextNode {
			labels = append(labels, n.Data) // such as an SVG's title
		}
		labels = append(labels, dom.Attr(n, "alt"), dom.Attr(n, "title"), dom.Attr(n, "aria-label"), dom.Attr(n, "value"))
		source := dom.Attr(n, "src")
		if n != link {
			source += dom.Attr(n, "href")
		}
		name := source[max(strings.LastIndexByte(source, '/'), len(source)-maxLabelBytes, 0):]
		if deletingIcons.among(vocab.Split(dom.Attr(n, "class")+" "+name)) || n.Type == html.TextNode && strings.ContainsAny(n.Data, "🗑❌") {
			labels = append(labels, "delete")
		}
	}
	return labels
}

// labelSign judges one label. That of an icon may be of any length, as in "Delete the report for March".
func labelSign(label string, u scope.URL, ofIcon bool) Sign {
	if label == "" || len(label) > maxLabelBytes {
		return Titled
	}
	words := vocab.Split(label)
	verb := verbs.leading(words)
	aimed := verb > 0 && verb < len(words) && objects[words[verb]]
	sign, needsTarget := wordsSign(words)
	if sign == Titled && (aimed || verb > 0 && ofIcon) {
		sign = Phrase
	}
	if sign == Titled {
		return Titled
	}
	a := parse(u)
	if a.isNamed(words) || a.isArticle() && sign == Phrase && !aimed {
		return Titled // the address is a title's, and is judged by itself
	}
	if needsTarget && (!a.hasTarget() || a.isDated() || a.holds(words[0]) && !a.namesRecord()) {
		return Titled // a view, such as the archive or the comments that are spam
	}
	return sign
}

func wordsSign(words []string) (sign Sign, needsTarget bool) {
	if len(words) == 0 || len(words) > maxCommandWords {
		return Titled, false
	}
	verb, last := verbs.leading(words), words[len(words)-1]
	switch {
	case dismissals.is(words):
		return Phrase, false
	case verb == len(words):
		return Command, false
	case verb > 0 && !titleWords[words[verb]], closingVerbs[last], unspacedCommand(last):
		return Phrase, false
	case isAmbiguousCommand(words):
		return Phrase, true
	}
	return Titled, false
}
