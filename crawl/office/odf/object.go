package odf

import (
	"path"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/drawing"
	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// object returns an embedded formula. For any other object, it gives place the function that writes it.
func (f *flow) object(e *pack.Element, place func(write func())) *markup.Math {
	root := e.Child("math")
	if folder := path.Clean("/" + e.Attr("href")); root == nil && folder != "/" {
		root = f.file.Tree(path.Join(folder, contentPart))
	}
	switch chart := root.Child("body", "chart"); {
	case root != nil && root.Name == "math":
		return formula(root)
	case chart != nil:
		place(func() { f.chart(chart) })
	default:
		place(func() { f.out.Remark(drawing.EmbeddedRemark) })
	}
	return nil
}

// chart writes a chart's titles and its own copy of its data.
func (f *flow) chart(chart *pack.Element) {
	var titles []string
	for title := range chart.Within("title") {
		titles = append(titles, title.Content())
	}
	f.out.Remark(drawing.ChartRemark(titles))
	var places []markup.Place
	var texts []string
	for y, row := range slices.Collect(chart.Within("table-row")) {
		for x, cell := range slices.Collect(row.Each("table-cell")) {
			places = append(places, markup.Place{Row: y, Column: x})
			texts = append(texts, strings.TrimSuffix(cell.Child("p").Content(), "NaN"))
		}
	}
	f.out.Table(places, 1, func(i int) { f.out.Paragraph(markup.Plain(texts[i])) })
}

var (
	mathElements = strings.Fields("math mi mn mo ms mtext mrow mfrac msqrt mroot msub msup msubsup munder mover munderover " +
		"mmultiscripts mprescripts none mtable mtr mtd mfenced mphantom menclose")
	mathAttributes = strings.Fields("open close separators linethickness mathvariant notation")
)

// formula copies MathML. An element that is not known becomes a plain row.
func formula(e *pack.Element) *markup.Math {
	m := &markup.Math{Name: "mrow", Text: strings.TrimSpace(e.Text)}
	if slices.Contains(mathElements, e.Name) {
		m.Name = e.Name
	}
	for _, name := range mathAttributes {
		if value, ok := e.Lookup(name); ok {
			m.Attributes = append(m.Attributes, name, value)
		}
	}
	for _, child := range e.Children {
		if !strings.HasPrefix(child.Name, "annotation") {
			m.Children = append(m.Children, formula(child))
		}
	}
	return m
}
