package drawing

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// Formula returns an Office equation, an oMath element, as MathML.
func Formula(e *pack.Element) markup.Span {
	if terms := terms(e); len(terms) > 0 {
		return markup.Span{Math: node("math", terms...)}
	}
	return markup.Span{}
}

func node(name string, children ...*markup.Math) *markup.Math {
	return &markup.Math{Name: name, Children: children}
}

func operator(sign string) *markup.Math { return &markup.Math{Name: "mo", Text: sign} }

// row returns the terms inside e as one element.
func row(e *pack.Element) *markup.Math {
	inner := terms(e)
	if len(inner) == 1 {
		return inner[0]
	}
	return node("mrow", inner...)
}

func terms(e *pack.Element) (all []*markup.Math) {
	for _, child := range e.All() {
		switch {
		case child.Name == "r":
			all = append(all, tokens(child)...)
		case child.Name == "del", child.Name == "moveFrom", strings.HasSuffix(child.Name, "Pr"):
		default:
			all = append(all, structure(child))
		}
	}
	return all
}

func structure(e *pack.Element) *markup.Math {
	part := func(name string) *markup.Math { return row(e.Child(name)) }
	properties := e.Child(e.Name + "Pr")
	sign := func(name, usual string) string {
		if value, ok := properties.Child(name).Lookup("val"); ok {
			return value
		}
		return usual
	}
	switch e.Name {
	case "f":
		fraction := node("mfrac", part("num"), part("den"))
		if sign("type", "") == "noBar" {
			fraction.Attributes = []string{"linethickness", "0"}
		}
		return fraction
	case "sSup":
		return node("msup", part("e"), part("sup"))
	case "sSub":
		return node("msub", part("e"), part("sub"))
	case "sSubSup":
		return node("msubsup", part("e"), part("sub"), part("sup"))
	case "sPre":
		return node("mrow", node("msubsup", node("mrow"), part("sub"), part("sup")), part("e"))
	case "rad":
		if degree := part("deg"); !empty(degree) {
			return node("mroot", part("e"), degree)
		}
		return node("msqrt", part("e"))
	case "nary":
		return node("mrow", withLimits(operator(sign("chr", "∫")), part("sub"), part("sup")), part("e"))
	case "d":
		return fenced(e, sign("begChr", "("), sign("sepChr", "|"), sign("endChr", ")"))
	case "func":
		return node("mrow", part("fName"), operator("\u2061"), part("e"))
	case "limLow":
		return node("munder", part("e"), part("lim"))
	case "limUpp":
		return node("mover", part("e"), part("lim"))
	case "acc":
		return node("mover", part("e"), operator(cmp.Or(sign("chr", ""), "\u0302")))
	case "bar":
		if sign("pos", "bot") == "top" {
			return node("mover", part("e"), operator("¯"))
		}
		return node("munder", part("e"), operator("_"))
	case "groupChr":
		if sign("pos", "bot") == "top" {
			return node("mover", part("e"), operator(sign("chr", "⏞")))
		}
		return node("munder", part("e"), operator(sign("chr", "⏟")))
	case "m", "eqArr":
		return matrix(e)
	case "phant":
		if show := properties.Child("show"); show != nil && !show.On() {
			return node("mrow")
		}
	}
	return row(e)
}

func empty(m *markup.Math) bool { return m.Name == "mrow" && len(m.Children) == 0 }

func withLimits(sign, lower, upper *markup.Math) *markup.Math {
	switch {
	case empty(lower) && empty(upper):
		return sign
	case empty(upper):
		return node("msub", sign, lower)
	case empty(lower):
		return node("msup", sign, upper)
	}
	return node("msubsup", sign, lower, upper)
}

func fenced(e *pack.Element, opening, separator, closing string) *markup.Math {
	group, before := node("mrow"), opening
	for inner := range e.Each("e") {
		group.Children = append(group.Children, operator(before), row(inner))
		before = separator
	}
	group.Children = append(group.Children, operator(closing))
	return group
}

func matrix(e *pack.Element) *markup.Math {
	table := node("mtable")
	for equation := range e.Each("e") {
		table.Children = append(table.Children, node("mtr", node("mtd", row(equation))))
	}
	for cells := range e.Each("mr") {
		line := node("mtr")
		for cell := range cells.Each("e") {
			line.Children = append(line.Children, node("mtd", row(cell)))
		}
		table.Children = append(table.Children, line)
	}
	return table
}

// tokens splits a run into the numbers, names and operators that MathML tells apart.
func tokens(run *pack.Element) (all []*markup.Math) {
	const longestSplit = 1000 // bytes; more is prose
	text, properties := run.Child("t").Content(), run.Child("rPr")
	if properties.Child("nor").On() || len(text) > longestSplit {
		return []*markup.Math{{Name: "mtext", Text: text}}
	}
	upright := properties.Child("sty").Val() == "p" // as the name of a function is
	for _, r := range text {
		name, last := "mo", &markup.Math{}
		if len(all) > 0 {
			last = all[len(all)-1]
		}
		switch {
		case unicode.IsDigit(r), r == '.' && last.Name == "mn":
			name = "mn"
		case unicode.IsLetter(r):
			name = "mi"
		case unicode.IsSpace(r):
			name = "mtext"
		}
		if name == last.Name && (name == "mn" || name == "mi" && upright) {
			last.Text += string(r)
		} else {
			all = append(all, &markup.Math{Name: name, Text: string(r)})
		}
	}
	return all
}
