package office_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func shape(placeholder string, x, y, height int, paragraphs string) string {
	return fmt.Sprintf(`<sp><nvSpPr><cNvPr/><nvPr>%s</nvPr></nvSpPr><spPr><xfrm><off x="%d" y="%d"/><ext cx="90" cy="%d"/></xfrm></spPr><txBody>%s</txBody></sp>`,
		placeholder, x, y, height, paragraphs)
}

func label(x, y, height int, text string) string { return shape("", x, y, height, paragraph("", text)) }

func slideOf(shapes string) string { return "<sld><cSld><spTree>" + shapes + "</spTree></cSld></sld>" }

func powerPoint(shapes string) parts {
	return parts{
		"_rels/.rels":         relations("officeDocument", "deck.xml"),
		"deck.xml":            `<presentation><sldIdLst><sldId id="9" r:id="s2.xml"/></sldIdLst></presentation>`,
		"_rels/deck.xml.rels": relations("slide", "s1.xml", "slide", "s2.xml", "slide", "s3.xml"),
		"s2.xml":              slideOf(shapes),
		"_rels/s2.xml.rels":   relations("slideLayout", "l.xml", "chart", "chart.xml", "diagramData", "data.xml", "notesSlide", "notes.xml"),
		"_rels/l.xml.rels":    relations("slideMaster", "m.xml"),
		"m.xml":               "<sldMaster><txStyles><bodyStyle><lvl1pPr><buChar/></lvl1pPr></bodyStyle></txStyles></sldMaster>",
		"chart.xml": `<chartSpace><chart><plotArea><barChart><ser><tx><v>Share</v></tx><cat><pt idx="0"><v>East</v></pt></cat>
			<val><formatCode>0%</formatCode><pt idx="0"><v>0.25</v></pt></val></ser></barChart></plotArea></chart></chartSpace>`,
		"data.xml": `<dataModel><ptLst><pt modelId="0" type="doc"/><pt modelId="2"><t>` + paragraph("", "Clerk") + `</t></pt><pt modelId="1"><t>` +
			paragraph("", "Mayor") + `</t></pt></ptLst><cxnLst><cxn srcId="1" destId="2"/><cxn srcId="0" destId="1"/><cxn srcId="2" destId="0"/></cxnLst></dataModel>`,
	}
}

func TestSlideShapes(t *testing.T) {
	frame := func(content string) string {
		return "<graphicFrame><nvGraphicFramePr><cNvPr/></nvGraphicFramePr><graphic><graphicData>" + content + "</graphicData></graphic></graphicFrame>"
	}
	tableCell := func(attributes, text string) string {
		return "<tc " + attributes + "><txBody>" + paragraph("", text) + "</txBody></tc>"
	}
	numbered := `<p><pPr lvl="1"><buAutoNum type="alphaLcPeriod" startAt="2"/></pPr>` + run("B") + "</p>"
	for name, c := range map[string]struct{ shapes, want string }{
		"a grid by rows":         {label(100, 50, 20, "D") + label(0, 50, 20, "C") + label(100, 0, 20, "B") + label(0, 1, 20, "A"), "<p>A</p><p>B</p><p>C</p><p>D</p>"},
		"columns under headings": {label(100, 0, 20, "C") + label(0, 0, 20, "A") + label(0, 20, 90, "B") + label(100, 20, 90, "D"), "<p>A</p><p>B</p><p>C</p><p>D</p>"},
		"group":                  {"<grpSp><nvGrpSpPr><cNvPr/></nvGrpSpPr>" + label(0, 50, 9, "B") + label(0, 0, 9, "A") + "</grpSp>", "<p>A</p><p>B</p>"},
		"bullets": {shape(`<ph idx="1"/>`, 0, 0, 9, paragraph("", "A")+numbered+numbered+paragraph("<buNone/>", "C")),
			`<ul><li>A<ol type="a" start="2"><li>B</li><li>B</li></ol></li></ul><p>C</p>`},
		"table": {frame(`<tbl><tblPr firstRow="1"/><tr>` + tableCell(`gridSpan="2"`, "A") + tableCell(`hMerge="1"`, "x") + "</tr><tr>" + tableCell("", "B") + tableCell("", "C") + "</tr></tbl>"),
			`<table><tr><th colspan="2">A<tr><td>B<td>C</table>`},
		"chart":   {frame(`<chart r:id="chart.xml"/>`), "<p>[Chart]</p><table><tr><th><th>Share<tr><td>East<td>25%</table>"},
		"diagram": {frame(`<relIds r:dm="data.xml"/>`), "<ul><li>Mayor<ul><li>Clerk</li></ul></li></ul>"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, "<h2>Slide 1</h2>"+c.want, read(t, powerPoint(c.shapes))) })
	}
}

func TestSlideOrder(t *testing.T) {
	footer := shape(`<ph type="ftr"/>`, 0, 90, 9, paragraph("", "Council")) + shape(`<ph type="sldNum"/>`, 0, 90, 9, paragraph("", "1"))
	file := powerPoint(footer + shape(`<ph type="title"/>`, 0, 0, 9, paragraph("", "First"))).with(parts{
		"deck.xml":  `<presentation><sldIdLst><sldId r:id="s2.xml"/><sldId r:id="s3.xml"/><sldId r:id="s1.xml"/></sldIdLst></presentation>`,
		"s1.xml":    slideOf(footer + label(0, 0, 9, "Last")),
		"s3.xml":    `<sld show="0"/>`,
		"notes.xml": "<notes>" + shape(`<ph type="body"/>`, 0, 0, 9, paragraph("", "Smile")) + "</notes>",
	})
	assert.Equal(t, "<h2>First</h2><p>Council</p><h3>Speaker notes</h3><p>Smile</p><h2>Slide 3</h2><p>Last</p><p>[1 hidden slide left out]</p>", read(t, file))
}
