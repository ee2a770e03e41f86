package learn

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A selector is CSS that may find an element on other pages too.
type selector struct {
	css      string
	features weigh.Features
}

// maxAnchors is how many ancestors with naming attributes are tried as the start of a path.
const maxAnchors = 3

// maxMarks is how many of an ancestor's marks are tried.
const maxMarks = 3

// selectorsFor proposes selectors for n: by its own naming attributes, by paths from ancestors that have some, and by
// its path from root. root is the outermost element of a record or a section, or nil.
func selectorsFor(n, root *html.Node) []selector {
	selectors := marksOf(n)
	if n.DataAtom == atom.H1 || n.DataAtom == atom.Title || root != nil {
		selectors = append(selectors, selector{tagStep(n), weigh.Of("rule.tag").If(n.DataAtom == atom.H1, "rule.headline")})
	}
	bare := root == nil && dom.IsBlock(n) && len(selectors) == 0
	own, classed, counted := classStep(n), "", ""
	anchors, steps := 0, 0
	for ; n.Parent != nil && n.Parent.Type == html.ElementNode && (root == nil || n.Parent != root.Parent); n = n.Parent {
		classed, counted = " > "+classStep(n)+classed, " > "+countedStep(n)+counted
		steps++
		marks := marksOf(n.Parent)
		if top := n.Parent.DataAtom == atom.Html || root != nil && n.Parent.Parent == root.Parent; top {
			marks = append(marks, selector{tagStep(n.Parent), weigh.Of("rule.tag")})
		} else if len(marks) == 0 || anchors == maxAnchors {
			continue
		}
		anchors++
		for _, mark := range marks[:min(len(marks), maxMarks)] {
			path := mark.features.By("rule.step", steps, 1).If(bare && mark.features.Has("rule.id"), "rule.bare")
			selectors = append(selectors, selector{mark.css + classed, path}, selector{mark.css + " " + own, path.With("rule.descendant")})
			if counted != classed {
				selectors = append(selectors, selector{mark.css + counted, path.With("rule.position")})
			}
		}
	}
	return selectors
}

// marksOf returns a selector for each attribute that names n, such as its id.
func marksOf(n *html.Node) []selector {
	var marks, openings []selector
	tag := tagStep(n)
	for _, a := range n.Attr {
		if a.Key == "id" && isStable(a.Val) && isIdentifier(a.Val) {
			marks = append(marks, selector{tag + "#" + a.Val, weigh.Of("rule.id")})
		} else if isNaming(a.Key) && isStable(a.Val) && !strings.ContainsAny(a.Val, "\"\\\n") {
			marks = append(marks, selector{tag + "[" + a.Key + `="` + a.Val + `"]`, weigh.Of("rule.id")})
		} else if opening := kindInID.FindString(a.Val); a.Key == "id" && opening != "" {
			openings = append(openings, selector{tag + `[id^="` + strings.TrimRight(opening, "0123456789") + `"]`, weigh.Of("rule.id-opening")})
		}
	}
	classes := classesOf(n)
	if plain := slices.DeleteFunc(slices.Clone(classes), value.HasDigit); len(plain) > 1 {
		marks = append(marks, selector{tag + "." + strings.Join(plain, "."), weigh.Of("rule.classes")})
	}
	for _, class := range classes {
		marks = append(marks, selector{tag + "." + class, weigh.Of("rule.class")})
	}
	return append(marks, openings...)
}

// hasStrayID reports whether a path starts at an id that one of the samples' pages lacks, and that may be one page's own.
func hasStrayID(css string, samples []sample) bool {
	start, _, isPath := strings.Cut(css, " ")
	_, id, hasID := strings.Cut(start, "#")
	return isPath && hasID && slices.ContainsFunc(samples, func(s sample) bool { return !s.ids[id] })
}

// kindInID finds the word that opens an id such as "method.len" or "post-1234".
var kindInID = regexp.MustCompile(`^[A-Za-z]+[-_.:\d]`)

// naming says how well the best of the names in a selector, a path or a label names the field.
func naming(f *shape.Field, names ...string) weigh.Features {
	best := vocab.NoFit
	for _, name := range names {
		best = max(best, f.Term.Match(vocab.Key(name)))
	}
	if best < vocab.Near {
		return nil
	}
	return weigh.Of("rule.named", best.Feature())
}

// names returns the ids and classes in the selector, and its last tag.
func (s selector) names() []string {
	var names []string
	for _, m := range nameInCSS.FindAllStringSubmatch(s.css, -1) {
		names = append(names, m[1]+m[2])
	}
	return names
}

var nameInCSS = regexp.MustCompile(`[.#"]([\w-]+)|(\w+)$`)

func isNaming(attribute string) bool {
	switch attribute {
	case "itemprop", "property", "name", "rel", "data-testid", "data-test", "data-test-id", "data-qa", "data-cy",
		"data-field", "data-name", "data-key", "data-label", "data-role", "data-hook", "data-type", "data-spec", "data-attr":
		return true
	}
	return false
}

// maxClasses bounds the classes of one element that rules may use.
const maxClasses = 3

func classesOf(n *html.Node) []string {
	var classes []string
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		if len(classes) < maxClasses && isIdentifier(class) && isStable(class) && len(outline.StableClasses(class)) > 0 {
			classes = append(classes, class)
		}
	}
	return classes
}

// isStable reports whether a name is likely the same on other pages: it has no serial number.
func isStable(name string) bool {
	run := 0
	for _, r := range name {
		if run++; r < '0' || r > '9' {
			run = 0
		} else if run == 3 {
			return false
		}
	}
	return name != "" && len(name) <= 2*maxLabelBytes
}

// isIdentifier reports whether name can stand in a selector without escaping.
func isIdentifier(name string) bool {
	for i, r := range name {
		if letter := 'a' <= r|0x20 && r|0x20 <= 'z' || r == '_'; !letter && (i == 0 || r != '-' && (r < '0' || r > '9')) {
			return false
		}
	}
	return name != ""
}

func tagStep(n *html.Node) string {
	if isIdentifier(n.Data) && n.Data == strings.ToLower(n.Data) {
		return n.Data
	}
	return "*"
}

func classStep(n *html.Node) string {
	if classes := classesOf(n); len(classes) > 0 {
		return tagStep(n) + "." + classes[0]
	}
	return tagStep(n)
}

// countedStep adds n's position if a sibling looks the same.
func countedStep(n *html.Node) string {
	step := classStep(n)
	position, count, twins := 0, 0, false
	for sibling := range dom.Children(n.Parent) {
		if sibling.Data != n.Data {
			continue
		}
		if count++; sibling == n {
			position = count
		} else {
			twins = twins || step == tagStep(n) || classStep(sibling) == step
		}
		if twins && position > 0 {
			return step + ":nth-of-type(" + strconv.Itoa(position) + ")"
		}
	}
	return step
}
