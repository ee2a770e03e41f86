package drawing

import (
	"cmp"
	"slices"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// EmbeddedRemark stands for a file inside a document.
const EmbeddedRemark = "Embedded object left out"

// Graphic writes the table, chart or diagram in a graphicData element.
func (p Part) Graphic(data *pack.Element) {
	for _, e := range data.All() {
		switch e.Name {
		case "tbl":
			p.table(e)
		case "chart":
			p.with(e.Attr("r:id"), p.chart)
		case "relIds":
			p.with(e.Attr("r:dm"), p.diagram)
		case "oleObj":
			p.Out.Remark(EmbeddedRemark)
		}
	}
}

func (p Part) with(id string, write func(root *pack.Element)) {
	root := p.Package.Tree(p.Relations.Part(id))
	write(root)
	p.Package.Release(root)
}

func (p Part) table(table *pack.Element) {
	var places []markup.Place
	var bodies []*pack.Element
	for y, row := range slices.Collect(table.Each("tr")) {
		for x, cell := range slices.Collect(row.Each("tc")) {
			if !cell.Is("hMerge") && !cell.Is("vMerge") {
				places = append(places, markup.Place{Row: y, Column: x, Rows: cell.Int("rowSpan", 1), Columns: cell.Int("gridSpan", 1)})
				bodies = append(bodies, cell.Child("txBody"))
			}
		}
	}
	text := func(i int) markup.Text { return p.Text(bodies[i]) }
	headers := markup.GuessHeaders(places, text)
	if table.Child("tblPr").Is("firstRow") && len(places) > 0 {
		headers = markup.HeaderDepth(places, text)
	}
	p.Out.Table(places, headers, func(i int) { p.Body(bodies[i]) })
}

// diagram writes the text of a SmartArt diagram as a nested list.
func (p Part) diagram(model *pack.Element) {
	children := map[string][]*pack.Element{}
	for link := range model.Child("cxnLst").Each("cxn") {
		if kind := link.Attr("type"); kind == "" || kind == "parOf" {
			children[link.Attr("srcId")] = append(children[link.Attr("srcId")], link)
		}
	}
	unwritten := map[string]*pack.Element{}
	for point := range model.Child("ptLst").Each("pt") {
		unwritten[point.Attr("modelId")] = point
	}
	var write func(id string, level int)
	write = func(id string, level int) {
		point := unwritten[id]
		if point == nil || level > pack.MaxDepth {
			return
		}
		delete(unwritten, id)
		p.Out.Item(markup.Item{Level: min(level, levels)}, p.Text(point.Child("t")))
		slices.SortStableFunc(children[id], func(a, b *pack.Element) int { return cmp.Compare(a.Int("srcOrd", 0), b.Int("srcOrd", 0)) })
		for _, link := range children[id] {
			write(link.Attr("destId"), level+1)
		}
	}
	for point := range model.Child("ptLst").Each("pt") {
		if point.Attr("type") == "doc" {
			write(point.Attr("modelId"), 0)
		}
	}
	for point := range model.Child("ptLst").Each("pt") {
		write(point.Attr("modelId"), 1)
	}
	p.Out.EndLists()
}
