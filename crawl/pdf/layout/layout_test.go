package layout

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var (
	mills  = []string{"Mills once stood along the brook,", "and each of them had a pond to", "keep the wheel turning through the", "dry weeks of summer."}
	barges = []string{"Barges took the flour to the coast", "and came back loaded with coal or", "with timber for the yards that lay", "below the last lock."}
	trains = []string{"Trains ended that trade within ten", "years, though a few boats went on", "working until the great frost shut", "the canal for good."}
)

func p(lines ...string) string { return "<p>" + strings.Join(lines, " ") + "</p>" }

// inAnyOrder draws the texts as given, backwards, line by line and column by column.
func inAnyOrder(t *testing.T, want string, groups ...[]text) {
	texts := slices.Concat(groups...)
	assert.Equal(t, want, brief(markupOf(t, pageOf(texts))))
	slices.Reverse(texts)
	assert.Equal(t, want, brief(markupOf(t, pageOf(texts))), "backwards")
	slices.SortFunc(texts, func(a, b text) int { return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.x, b.x)) })
	assert.Equal(t, want, brief(markupOf(t, pageOf(texts))), "line by line")
	slices.SortFunc(texts, func(a, b text) int { return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(a.y, b.y)) })
	assert.Equal(t, want, brief(markupOf(t, pageOf(texts))), "column by column")
}

type example struct {
	want  string
	texts [][]text
}

func gives(want string, texts ...[]text) example { return example{want, texts} }

func check(t *testing.T, examples map[string]example) {
	for name, e := range examples {
		t.Run(name, func(t *testing.T) { inAnyOrder(t, e.want, e.texts...) })
	}
}

func TestColumns(t *testing.T) {
	const across = "A line that runs across both of the columns from one edge to the other."
	left, right := down(50, 150, 12, mills...), down(220, 150, 12, barges...)
	notes := []string{"First of the notes is set here", "Second of the notes is set here", "Third of the notes is set here"}
	check(t, map[string]example{
		"two":                        gives(p(mills...)+p(barges...), left, right),
		"three":                      gives(p(mills...)+p(barges...)+p(trains...), left, right, down(390, 150, 12, trains...)),
		"of two lines":               gives(p(mills[:2]...)+p(barges[:2]...), left[:2], right[:2]),
		"with baselines that differ": gives(p(mills...)+p(barges...), left, down(220, 155, 12, barges...)),
		"of unequal length":          gives(p(mills...)+p(trains...)+p(barges...), left, down(50, 210, 12, trains...), right),
		"under a title and above a note": gives("<h1>Trade on the water in the old days</h1>"+p(mills...)+p(barges...)+p("A note."),
			one(at(60, 120, "Trade on the water in the old days").sized(18), at(50, 700, "A note.").sized(8)), left, right),
		"around a line that spans them": gives(p(mills...)+p(barges...)+p(across)+p(trains...)+p(mills...),
			left, right, one(at(50, 215, across)), down(50, 245, 12, trains...), down(220, 245, 12, mills...)),
		"each under its heading": gives("<h2>Mills</h2>"+p(mills...)+"<h2>Barges</h2>"+p(barges...),
			one(at(50, 132, "Mills").inBold(), at(220, 132, "Barges").inBold()), left, right),
		"with a sentence that goes on":      gives(p(mills[0], mills[1], mills[2], barges[1], barges[2], barges[3]), left[:3], down(220, 150, 12, barges[1:]...)),
		"of lines that start with capitals": gives(p(notes...)+p(notes...), down(50, 150, 12, notes...), down(220, 150, 12, notes...)),
		"with a table in one": gives(p(mills...)+p(trains...)+"{[*Lock|*Fall][Upper|3][Lower|4]}"+p(barges...),
			left, down(50, 210, 12, trains...), rowsAt([]float64{220, 320}, 150, 14, "*Lock|Fall", "Upper|3", "Lower|4"), down(220, 210, 12, barges...)),
	})
}

func TestLabelsAndValues(t *testing.T) {
	check(t, map[string]example{
		"beside":         gives("{[*Order:|B-12][*Buyer:|Fen Mill]}", down(50, 150, 20, "Order:", "Buyer:"), down(200, 150, 20, "B-12", "Fen Mill")),
		"without colons": gives("{[Order|B-12][Buyer|Fen Mill][Due|$9.00]}", down(50, 150, 14, "Order", "Buyer", "Due"), down(400, 150, 14, "B-12", "Fen Mill", "$9.00")),
		"one missing":    gives("{[*Order:|B-12][*Note:|][*Due:|$9.00]}", down(50, 150, 14, "Order:", "Note:", "Due:"), down(200, 150, 14, "B-12", "", "$9.00")),
		"off the line":   gives("{[*Order:|B-12][*Buyer:|Fen Mill]}", down(50, 150, 20, "Order:", "Buyer:"), down(200, 153, 20, "B-12", "Fen Mill")),
		"long ones": gives("{[Name of the first buyer|The Fen Mill Company of Ely][Place where goods are sent|Unit 4 on Station Road]}",
			rowsAt([]float64{50, 250}, 150, 14, "Name of the first buyer|The Fen Mill Company of Ely", "Place where goods are sent|Unit 4 on Station Road")),
		"a wrapped value": gives("{[*Order:|B-12][*Terms:|"+strings.Join(mills, " ")+"][*Due:|$9.00]}",
			down(50, 150, 12, "Order:", "Terms:", "", "", "", "Due:"), down(200, 150, 12, slices.Concat([]string{"B-12"}, mills, []string{"$9.00"})...)),
		"terms in lower case": gives("{[a1|"+mills[1]+"][b2|"+mills[2]+"][c3|"+barges[1]+"][d4|"+barges[2]+"]}",
			down(50, 150, 12, "a1", "b2", "c3", "d4"), down(100, 150, 12, mills[1], mills[2], barges[1], barges[2])),
		"two groups": gives("{[*Order:|B-12][*Buyer:|Fen Mill]}{[*Date:|2 May][*Due:|$9.00]}",
			rowsAt([]float64{50, 120, 300, 370}, 150, 14, "Order:|B-12|Date:|2 May", "Buyer:|Fen Mill|Due:|$9.00")),
		"above": gives("{[*Order:|B-12][*Buyer:|Fen Mill][*Date:|2 May][*Due:|$9.00]}",
			rowsAt([]float64{50, 200}, 150, 13, "Order:|Buyer:", "B-12|Fen Mill"), rowsAt([]float64{50, 200}, 190, 13, "Date:|Due:", "2 May|$9.00")),
		"beside an address": gives("<p>Fen Mill<br>4 Station Road<br>Ely</p>{[*Order:|B-12][*Due:|$9.00]}",
			down(50, 150, 12, "Fen Mill", "4 Station Road", "Ely"), rowsAt([]float64{300, 370}, 150, 12, "Order:|B-12", "Due:|$9.00")),
		"two on a line": gives(p("Order: B-12")+p("Due: $9.00"), one(at(50, 150, "Order: B-12"), at(300, 150, "Due: $9.00"))),
		"after dots":    gives("{[Flour|12][Coal and timber|7]}", down(50, 150, 12, "Flour ................ 12", "Coal and timber ....... 7")),
	})
}

func TestTables(t *testing.T) {
	xs := []float64{50, 150, -400, -470}
	check(t, map[string]example{
		"empty cells": gives("{[*Part|*Note|*Count|*Price][Bolt||10|3.00][Nut|Steel||0.50][|Spare|1|][Pin|||12.00]}",
			rowsAt(xs, 150, 14, "*Part|Note|Count|Price", "Bolt||10|3.00", "Nut|Steel||0.50", "|Spare|1|", "Pin|||12.00")),
		"a plain header and an empty column": gives("{[*Part|*Note|*Count|*Price][Bolt||10|3.00][Nut||2|0.50]}",
			rowsAt(xs, 150, 20, "Part|Note|Count|Price", "Bolt||10|3.00", "Nut||2|0.50")),
		"a wrapped cell": gives("{[*Part|*Note|*Count|*Price][Bolt|Made of steel and coated with zinc|10|3.00][Nut|Brass|2|0.50]}",
			rowsAt(xs, 150, 12, "*Part|Note|Count|Price", "Bolt|Made of steel and|10|3.00", "|coated with zinc", "Nut|Brass|2|0.50")),
		"a header that is aligned otherwise": gives("{[*Part|*Count|*Price][Bolt|10|3.00][Nut||0.50]}",
			rowsAt([]float64{50, 150, 250}, 150, 14, "*Part|Count|Price"), rowsAt([]float64{50, -230, -330}, 164, 14, "Bolt|10|3.00", "Nut||0.50")),
		"totals": gives("{[*Part|*Note|*Count|*Price][Bolt|Zinc|10|3.00][Nut|Brass|2|0.50]}{[*Total|3.50]}",
			rowsAt(xs, 150, 14, "*Part|Note|Count|Price", "Bolt|Zinc|10|3.00", "Nut|Brass|2|0.50", "||Total|3.50")),
		"under labels and above text": gives("{[*Order:|B-12][*Buyer:|Fen Mill]}{[*Part|*Note|*Count|*Price][Bolt|Zinc|10|3.00]}"+p("Thank you."),
			rowsAt([]float64{50, 150}, 110, 14, "Order:|B-12", "Buyer:|Fen Mill"), rowsAt(xs, 160, 14, "*Part|Note|Count|Price", "Bolt|Zinc|10|3.00"), one(at(50, 210, "Thank you."))),
	})
}

func TestARuledTable(t *testing.T) {
	page := pageOf(rowsAt([]float64{52, 102, 202}, 150, 12, "*Part|Note|Price", "", "Bolt|Steel|", "M8|Zinc", "Nut||0.50"))
	assert.Equal(t, "{[*Part|*Note|*Price][Bolt M8|Steel Zinc|][Nut||0.50]}",
		brief(markupOf(t, withGrid(page, []float64{50, 100, 200, 250}, []float64{138, 162, 189, 204}))))

	page = pageOf(rowsAt([]float64{52, 102, 202}, 150, 14, "*Part|Note|Price", "Bolt|Steel|3.00", "Nut||0.50"))
	assert.Equal(t, "{[*Part|*Note|*Price][Bolt|Steel|3.00][Nut||0.50]}",
		brief(markupOf(t, withGrid(page, []float64{50, 100, 200, 250}, []float64{138, 154, 300}))), "no lines between the rows")

	page = pageOf(one(at(52, 130, "Trade")), down(52, 150, 12, mills...), down(222, 150, 12, barges...))
	assert.Equal(t, p("Trade")+p(mills...)+p(barges...), brief(markupOf(t, withGrid(page, []float64{50, 400}, []float64{100, 300}))), "a frame")
}

func TestText(t *testing.T) {
	check(t, map[string]example{
		"headings": gives("<h1>Trade</h1><h2>1.1 Mills</h2>"+p(mills...)+"<h3>Barges</h3>"+p(barges...),
			one(at(50, 100, "Trade").sized(20), at(50, 130, "1.1").sized(14), at(90, 130, "Mills").sized(14), at(50, 210, "Barges").inBold()), down(50, 150, 12, mills...), down(50, 224, 12, barges...)),
		"an indented paragraph": gives(p(mills...)+p(barges...), down(50, 150, 12, mills...), one(at(65, 198, barges[0])), down(50, 210, 12, barges[1:]...)),
		"an exponent and an index": gives(p("10<sup>-4</sup> of H<sub>2</sub>O"),
			one(at(50, 150, "10"), at(60, 146, "-4").sized(7), at(70, 150, "of H"), at(88, 152, "2").sized(7), at(91.5, 150, "O"))),
		"an exponent of the same size": gives(p("10<sup>-4</sup>"), one(at(50, 150, "10"), at(60, 146, "-4"))),
		"lists": gives(`<ul><li>Flour<ul><li>Fine</li></ul></li><li>Coal</li></ul><ol start="7"><li>Load</li><li>Sail</li></ol>`,
			one(at(50, 150, "•"), at(65, 150, "Flour"), at(65, 162, "◦ Fine"), at(50, 174, "•"), at(65, 174, "Coal")), down(50, 200, 12, "7. Load", "8. Sail")),
		"a day and a minus are no lists": gives(p("1. Mai 2026")+p("- 5 degrees"), down(50, 150, 30, "1. Mai 2026", "- 5 degrees")),
		"code": gives(p(mills...)+"<pre>if a &lt; b {\n    go(a,   b)\n\n}</pre>", down(50, 100, 12, mills...),
			one(at(50, 170, "if a < b {").inMono(), at(70, 182, "go(a,   b)").inMono(), at(50, 206, "}").inMono())),
		"drawn twice":    gives(p("Paid in full"), one(at(50, 150, "Paid in full"), at(50.4, 150.2, "Paid in full"))),
		"ligatures":      gives(p("office flour"), one(at(50, 150, "oﬃce ﬂour"))),
		"accents":        gives(p("café"), one(at(50, 150, "café"))),
		"markup as text": gives(`<p><a href="https://a.example/?b=&#34;">&lt;b&gt;</a></p>`, one(at(50, 150, "<b>").linked(`https://a.example/?b="`))),
		"from the right": gives(p("שלום 12 עולם"), one(at(50, 150, "םלוע 12 םולש"))),
		"hyphens": gives(p("The millpond is kept full by a well-made dam, and so the millpond never dries."),
			down(50, 150, 12, "The millpond is kept full by a well-", "made dam, and so the mill-", "pond never dries.")),
	})
}

func TestTurnedPages(t *testing.T) {
	for quarters := range turn(4) {
		page := pageOf(down(50, 150, 12, mills...), down(220, 150, 12, barges...))
		back := (4 - quarters) % 4
		for i := range page.Glyphs {
			g := &page.Glyphs[i]
			g.X, g.Y = back.point(g.X, g.Y)
			g.Box, g.Angle = back.box(g.Box), float64(quarters)*math.Pi/2
		}
		assert.Equal(t, p(mills...)+p(barges...), brief(markupOf(t, page)))
	}
}

func TestPages(t *testing.T) {
	framed := func(number int, body []text) Page {
		return pageOf(body, one(at(50, 40, "Canal report"), at(300, 760, fmt.Sprint(number))))
	}
	xs := []float64{50, 150, 250}
	assert.Equal(t, p("Canal report")+"{[*Part|*Count|*Price][Bolt|1|3.00][Nut||0.50][Pin|2|1.00]}", brief(markupOf(t,
		framed(1, rowsAt(xs, 650, 14, "*Part|Count|Price", "Bolt|1|3.00", "Nut||0.50")), framed(2, rowsAt(xs, 100, 14, "*Part|Count|Price", "Pin|2|1.00")))))
	assert.Equal(t, p("Canal report")+p(mills...), brief(markupOf(t, framed(1, down(50, 700, 12, mills[:2]...)), framed(2, down(50, 100, 12, mills[2:]...)))))

	invoice := func(number string) Page {
		return pageOf(one(at(50, 60, "Invoice "+number)), down(50, 150, 12, mills...))
	}
	for _, numbers := range [][2]string{{"1001", "1002"}, {"A-7", "A-8"}, {"7", "8"}} {
		assert.Contains(t, markupOf(t, invoice(numbers[0]), invoice(numbers[1])), "Invoice "+numbers[1], "it is no page number")
	}

	assert.Equal(t, p(mills...)+p("[Page 2 has no text layer; it may be a scanned image or blank.]")+p("[Page 3 is damaged and could not be read.]"),
		brief(markupOf(t, pageOf(down(50, 150, 12, mills...)), pageOf(), Page{Damaged: true})))
}
