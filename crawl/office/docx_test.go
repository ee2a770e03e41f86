package office_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

const wordStyles = `<styles>
	<style styleId="berschrift1"><name val="heading 1"/></style>
	<style styleId="Own"><basedOn val="berschrift1"/></style>
	<style styleId="Contents"><basedOn val="berschrift1"/><pPr><outlineLvl val="9"/></pPr></style>
	<style styleId="Clause"><pPr><outlineLvl val="1"/><numPr><numId val="1"/></numPr></pPr></style>
	<style styleId="Ring"><basedOn val="Ring"/></style>
	<style styleId="Secret"><rPr><vanish/></rPr></style>
	<style styleId="HTMLPreformatted"/></styles>`

const wordNumbering = `<numbering><abstractNum abstractNumId="0">
	<lvl ilvl="0"><start val="3"/><numFmt val="decimal"/><lvlText val="%1."/></lvl>
	<lvl ilvl="1"><start val="1"/><pStyle val="Clause"/><lvlText val="%1.%2"/></lvl>
	<lvl ilvl="2"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="(%3)"/></lvl></abstractNum>
	<abstractNum abstractNumId="1"><lvl ilvl="0"><numFmt val="bullet"/></lvl>
	<lvl ilvl="1"><start val="1"/><numFmt val="upperRoman"/><lvlText val="%2."/></lvl></abstractNum>
	<num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="1"/></num>
	<num numId="3"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num></numbering>`

func item(list, level int, text string) string {
	return paragraph(fmt.Sprintf(`<numPr><ilvl val="%d"/><numId val="%d"/></numPr>`, level, list), text)
}

func field(code, result string) string {
	return `<r><fldChar fldCharType="begin"/></r>` + code + `<r><fldChar fldCharType="separate"/></r>` + result + `<r><fldChar fldCharType="end"/></r>`
}

func cell(properties, text string) string {
	return "<tc><tcPr>" + properties + "</tcPr>" + paragraph("", text) + "</tc>"
}

func TestWord(t *testing.T) {
	styled := func(style, text string) string { return paragraph(`<pStyle val="`+style+`"/>`, text) }
	box := "<txbxContent>" + paragraph("", "Box") + "</txbxContent>"
	for name, c := range map[string]struct{ body, want string }{
		"text is escaped": {paragraph("", "&lt;script&gt; &amp;amp;"), "<p>&lt;script&gt; &amp;amp;</p>"},
		"headings": {styled("berschrift1", "A") + styled("Own", "B") + styled("Contents", "C") + styled("Ring", "D") + paragraph(`<outlineLvl val="7"/>`, "E"),
			"<h1>A</h1><h1>B</h1><p>C</p><p>D</p><h6>E</h6>"},
		"clauses": {item(1, 0, "A") + item(1, 1, "B") + styled("Clause", "C") + item(1, 2, "D") + item(1, 2, "E") + item(1, 0, "F") + item(1, 1, "G"),
			`<ol start="3"><li>A<p>3.1 B</p></li></ol><h2>3.2 C</h2><p>(a) D</p><p>(b) E</p><ol start="4"><li>F<p>4.1 G</p></li></ol>`},
		"a list restarts": {item(1, 0, "A") + item(3, 0, "B") + item(3, 0, "C") + item(0, 0, "D"),
			`<ol start="3"><li>A</li></ol><ol><li>B</li><li>C</li></ol><p>D</p>`},
		"nested list": {item(2, 0, "A") + item(2, 1, "B") + item(2, 1, "C") + item(2, 0, "D"),
			`<ul><li>A<ol type="I"><li>B</li><li>C</li></ol></li><li>D</li></ul>`},
		"runs": {`<p><r><rPr><b/></rPr><t>1</t></r><r><rPr><b/></rPr><t>0</t></r><r><rPr><b val="0"/><vertAlign val="superscript"/></rPr><t>-4</t></r>` +
			`<r><br/><sym font="Symbol" char="F06D"/><t>g</t><sym font="Wingdings" char="F0FE"/></r></p>`, "<p><b>10</b><sup>-4</sup><br>μg☑</p>"},
		"hidden text": {`<p>` + run("A") + `<r><rPr><vanish/></rPr><t>x</t></r><r><rPr><rStyle val="Secret"/></rPr><t>y</t></r></p>`, "<p>A</p>"},
		"tracked changes": {`<p><pPr><rPr><del/></rPr></pPr><del>` + run("x") + `</del><ins>` + run("A") + `</ins></p><p><moveFrom>` + run("y") +
			`</moveFrom><moveTo>` + run("B") + `</moveTo></p>`, "<p>AB</p>"},
		"links": {`<p><hyperlink r:id="https://example.com/" anchor="top">` + run("A") + `</hyperlink><hyperlink r:id="javascript:go()">` + run("B") + `</hyperlink>` +
			field(`<r><instrText>HYPERLINK "mailto:a</instrText><instrText>@example.com"</instrText></r>`, run("C")) + `</p>`,
			`<p><a href="https://example.com/#top">A</a>B<a href="mailto:a@example.com">C</a></p>`},
		"a field in a field's code": {"<p>" + field(field("", run("x")), run("A")) + "</p>", "<p>A</p>"},
		"a field that never ends":   {`<p><r><fldChar fldCharType="begin"/></r></p>` + paragraph("", "A"), "<p>A</p>"},
		"forms": {`<sdt><sdtContent><p><sdt><sdtPr/><sdtContent>` + run("A") + `</sdtContent></sdt>` +
			`<r><fldChar fldCharType="begin"><ffData><checkBox><default val="0"/><checked/></checkBox></ffData></fldChar><fldChar fldCharType="end"/></r></p></sdtContent></sdt>`,
			"<p>A☒</p>"},
		"text box and picture": {`<p><r><drawing><docPr descr="A map"/></drawing><AlternateContent><Choice><drawing>` + box + `</drawing></Choice><Fallback><pict>` + box +
			`</pict></Fallback></AlternateContent></r></p>`, "<p>[Picture: A map]</p><p>Box</p>"},
		"notes": {`<p>` + run("10") + `<r><footnoteReference id="7"/><commentReference id="7"/></r></p>`,
			"<p>10[1][Comment 1]</p><h2>Footnotes</h2><p>[1] Net</p><h2>Comments</h2><p>[Comment 1] Ada: Sure?</p>"},
		"headers once": {paragraph("", "A") + `<sectPr><headerReference r:id="h1.xml"/><headerReference r:id="h2.xml"/><footerReference r:id="f1.xml"/></sectPr>`,
			"<p>Council</p><p>A</p>"},
		"code": {styled("HTMLPreformatted", "if a:") + styled("HTMLPreformatted", "  b"), "<pre>if a:\n  b</pre>"},
		"equation": {`<p><oMath><f><num>` + run("a+1.5") + `</num><den><rad><deg/><e>` + run("2") + `</e></rad></den></f></oMath></p>`,
			"<p><math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1.5</mn></mrow><msqrt><mn>2</mn></msqrt></mfrac></math></p>"},
		"merged cells": {"<tbl><tr><trPr><tblHeader/></trPr>" + cell(`<gridSpan val="2"/>`, "A") + cell("", "B") + "</tr><tr>" + cell(`<vMerge val="restart"/>`, "C") +
			cell("", "") + cell("", "D") + "</tr><tr><trPr><del/></trPr>" + cell("", "x") + "</tr><tr>" + cell("<vMerge/>", "") + cell("", "E") +
			"<tc><tbl><tr>" + cell("", "F") + "</tr></tbl></tc></tr></tbl>",
			`<table><tr><th colspan="2">A<th>B<tr><td rowspan="2">C<td><td>D<tr><td>E<td><table><tr><td>F</table></table>`},
		"a form has no header": {"<tbl><tr>" + cell("", "Buyer") + cell("", "Town") + "</tr><tr>" + cell("", "Lot") + cell("", "Roads") + "</tr></tbl>",
			"<table><tr><td>Buyer<td>Town<tr><td>Lot<td>Roads</table>"},
		"labels above figures": {"<tbl><tr>" + cell("", "Item") + cell("", "Price") + "</tr><tr>" + cell("", "Tea") + cell("", "£3") + "</tr></tbl>",
			"<table><tr><th>Item<th>Price<tr><td>Tea<td>£3</table>"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, read(t, word(c.body).with(parts{
				"word/styles.xml": wordStyles, "word/numbering.xml": wordNumbering,
				"word/footnotes.xml": `<footnotes><footnote id="7">` + paragraph("", "Net") + `</footnote></footnotes>`,
				"word/comments.xml":  `<comments><comment id="7" author="Ada">` + paragraph("", "Sure?") + `</comment></comments>`,
				"word/h1.xml":        "<hdr>" + paragraph("", "Council") + "</hdr>", "word/h2.xml": "<hdr>" + paragraph("", "Council") + "</hdr>",
				"word/f1.xml": `<ftr><p><fldSimple instr="PAGE">` + run("2") + "</fldSimple></p></ftr>",
			})))
		})
	}
}
