// Package drawing reads what the OOXML formats share: text in shapes, tables, charts, diagrams and equations.
package drawing

import (
	"cmp"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// levels is how deep DrawingML's lists go.
const levels = 9

// Part writes the drawings of one part of a file.
type Part struct {
	Package   *pack.Package
	Relations pack.Relations
	Out       *markup.Writer
}

// Description returns what stands for a picture, given its non-visual properties.
func Description(properties *pack.Element) string {
	return markup.Picture(cmp.Or(properties.Attr("descr"), properties.Attr("title")))
}

// Text returns the paragraphs of a text body as one line.
func (p Part) Text(body *pack.Element) (text markup.Text) {
	for paragraph := range body.Each("p") {
		if line := p.runs(paragraph); !line.Blank() {
			if len(text) > 0 {
				text = append(text, markup.Span{Text: " "})
			}
			text = append(text, line...)
		}
	}
	for i := range text {
		text[i].Text = strings.ReplaceAll(text[i].Text, "\n", " ")
	}
	return text
}

// Body writes a text body. inherited are the list styles that it falls back on, nearest first.
func (p Part) Body(body *pack.Element, inherited ...*pack.Element) {
	styles := append([]*pack.Element{body.Child("lstStyle")}, inherited...)
	var counts [levels]int
	var schemes [levels]string
	for paragraph := range body.Each("p") {
		text := p.runs(paragraph)
		if text.Blank() || p.Out.Full() {
			continue
		}
		level := min(max(paragraph.Child("pPr").Int("lvl", 0), 0), levels-1)
		bullet := bulletOf(paragraph.Child("pPr"))
		for _, style := range styles {
			bullet = cmp.Or(bullet, bulletOf(style.Child("lvl"+string(rune('1'+level))+"pPr")))
		}
		// A count goes on only through deeper paragraphs and those that are numbered alike.
		clear(counts[level+1:])
		if scheme := bullet.Attr("type") + bullet.Attr("startAt"); scheme != schemes[level] {
			counts[level], schemes[level] = 0, scheme
		}
		switch {
		case bullet == nil || bullet.Name == "buNone":
			p.Out.Continue(level-1, text)
		case bullet.Name == "buAutoNum":
			p.Out.Item(numbered(bullet.Attr("type"), level, bullet.Int("startAt", 1)+counts[level]), text)
			counts[level]++
		default:
			p.Out.Item(markup.Item{Level: level}, text)
		}
	}
	p.Out.EndLists()
}

func bulletOf(properties *pack.Element) *pack.Element {
	for _, e := range properties.All() {
		switch e.Name {
		case "buNone", "buAutoNum", "buChar", "buBlip":
			return e
		}
	}
	return nil
}

var numerals = map[string]markup.Numerals{
	"alphaLc": markup.LowerLetters, "alphaUc": markup.UpperLetters, "romanLc": markup.LowerRoman, "romanUc": markup.UpperRoman,
}

// numbered reads a scheme such as "alphaLcParenR".
func numbered(scheme string, level, number int) markup.Item {
	item := markup.Item{Level: level, Number: number, Numerals: cmp.Or(numerals[scheme[:min(len(scheme), len("alphaLc"))]], markup.Decimal)}
	item.Label = item.Numerals.Format(number)
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		item.Label = "(" + item.Label + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		item.Label += ")"
	default:
		item.Label += "."
	}
	return item
}

func (p Part) runs(paragraph *pack.Element) (text markup.Text) {
	for _, e := range paragraph.All() {
		switch e.Name {
		case "r", "fld":
			properties := e.Child("rPr")
			content := PrivateSymbols(properties.Child("sym").Attr("typeface"), e.Child("t").Content())
			text = append(text, markup.Span{
				Text:  Symbols(properties.Child("latin").Attr("typeface"), content),
				Style: styleOf(properties), Link: p.Relations.Link(properties.Child("hlinkClick").Attr("r:id")),
			})
		case "br":
			text = append(text, markup.Span{Text: "\n"})
		case "m":
			for formula := range e.Within("oMath") {
				text = append(text, Formula(formula))
			}
		}
	}
	return text
}

func styleOf(properties *pack.Element) (style markup.Style) {
	baseline, strike := properties.Attr("baseline"), properties.Attr("strike")
	shifted := strings.Trim(baseline, "0%") != ""
	return style.With(markup.Bold, properties.Is("b")).With(markup.Italic, properties.Is("i")).
		With(markup.Struck, strike != "" && strike != "noStrike").
		With(markup.Raised, shifted && baseline[0] != '-').With(markup.Lowered, shifted && baseline[0] == '-')
}
