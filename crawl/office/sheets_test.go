package office_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/office"
)

func TestExcelValues(t *testing.T) {
	for cell, want := range map[string]string{
		`<c><v>0.30000000000000004</v></c>`:                                     "0.3",
		`<c s="1"><v>45366</v></c>`:                                             "2024-03-15",
		`<c s="3"><v>45385</v></c>`:                                             `<time datetime="2024-04-03">03/04/2024</time>`,
		`<c s="1" t="d"><v>2024-03-15T00:00:00</v></c>`:                         "2024-03-15",
		`<c s="2"><f>A9/8</f><v>0.125</v></c>`:                                  "12.50%",
		`<c t="b"><v>0</v></c>`:                                                 "FALSE",
		`<c t="e"><v>#DIV/0!</v></c>`:                                           "#DIV/0!",
		`<c t="s"><v>0</v></c>`:                                                 "m<sup>2</sup>",
		`<c t="str"><v>a_x000A_b _x005F_x0041_</v></c>`:                         "a<br>b _x0041_",
		`<c><f>1+1</f></c>`:                                                     "[1 formula with no saved result left out]",
		`<c t="str"><f>HYPERLINK("https://example.com/","Go")</f><v>Go</v></c>`: `<a href="https://example.com/">Go</a>`,
	} {
		file := excel("<sheetData><row>" + cell + "</row></sheetData>")
		file["xl/strings.xml"] = `<sst><si><r><t>m</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r><rPh><t>x</t></rPh></si></sst>`
		assert.Equal(t, "<h2>S</h2><p>"+want+"</p>", read(t, file), cell)
	}
}

func TestExcelWorkbook(t *testing.T) {
	file := excel(`<sheetData><row><c s="1"><v>0</v></c></row></sheetData>`)
	file["xl/book.xml"] = `<workbook><workbookPr date1904="1"/><sheets><sheet name="Old" state="veryHidden" r:id="s1.xml"/>
		<sheet name="S" x:id="s1.xml" xmlns:x="http://purl.oclc.org/ooxml/officeDocument/relationships"/></sheets></workbook>`
	file["xl/comments.xml"] = `<comments><commentList><comment ref="A1"><text><t>Why?</t></text></comment></commentList></comments>`
	assert.Equal(t, "<h2>S</h2><p>1904-01-01</p><p>[Comment on A1 (1904-01-01)] Why?</p><p>[1 hidden sheet left out]</p>", read(t, file))
}

func TestSheetLayout(t *testing.T) {
	merge := func(ranges ...string) string {
		return `<mergeCells><mergeCell ref="` + strings.Join(ranges, `"/><mergeCell ref="`) + `"/></mergeCells>`
	}
	for name, c := range map[string]struct{ sheet, want string }{
		"gaps": {grid("A|B|C", "1||3", "", "|5"), "<table><tr><th>A<th>B<th>C<tr><td>1<td><td>3<tr><td><td>5<td></table>"},
		"titles and notes": {grid("Prices", "Date:|May", "A|B|C|D|E", "1|2|3|4|5", "", "Source: us") + merge("A1:E1"),
			"<p>Prices</p><p>Date:\tMay</p><table><tr><th>A<th>B<th>C<th>D<th>E<tr><td>1<td>2<td>3<td>4<td>5</table><p>Source: us</p>"},
		"two tables": {grid("A|B", "x|1", "", "Next", "C|D", "y|2"),
			"<table><tr><th>A<th>B<tr><td>x<td>1</table><p>Next</p><table><tr><th>C<th>D<tr><td>y<td>2</table>"},
		"a gap among rows of text": {grid("A|B", "x|y", "", "z|w", "u|v"), "<table><tr><th>A<th>B<tr><td>x<td>y<tr><td>z<td>w<tr><td>u<td>v</table>"},
		"no header":                {grid("x|1", "y|2"), "<table><tr><td>x<td>1<tr><td>y<td>2</table>"},
		"years as a header":        {grid("|2023|2024", "x|1|2"), "<table><tr><th><th>2023<th>2024<tr><td>x<td>1<td>2</table>"},
		"a header with a figure":   {grid("Town|Area|2024-01", "x|1|2", "y|3|4"), "<table><tr><th>Town<th>Area<th>2024-01<tr><td>x<td>1<td>2<tr><td>y<td>3<td>4</table>"},
		"groups without merging": {grid("|2023||2024", "Town|Q1|Q2|Q1|Q2", "x|1|2|3|4"),
			`<table><tr><th><th colspan="2">2023<th colspan="2">2024<tr><th>Town<th>Q1<th>Q2<th>Q1<th>Q2<tr><td>x<td>1<td>2<td>3<td>4</table>`},
		"a short row above the header": {grid("Us|May", "A|B|C|D", "1|2|3|4"), "<p>Us\tMay</p><table><tr><th>A<th>B<th>C<th>D<tr><td>1<td>2<td>3<td>4</table>"},
		"one column":                   {grid("Name", "Ada"), "<table><tr><th>Name<tr><td>Ada</table>"},
		"grouped header": {grid("|Sales", "Town|Q1|Q2", "x|1|2") + merge("B1:C1"),
			`<table><tr><th><th colspan="2">Sales<tr><th>Town<th>Q1<th>Q2<tr><td>x<td>1<td>2</table>`},
		"merged rows and a link": {grid("A|B", "x|1", "|2") + merge("A2:A3") + `<hyperlinks><hyperlink ref="A2" r:id="https://example.com/"/></hyperlinks>`,
			`<table><tr><th>A<th>B<tr><td rowspan="2"><a href="https://example.com/">x</a><td>1<tr><td>2</table>`},
		"hidden column": {`<cols><col min="2" max="2" hidden="1"/></cols>` + grid("A|B|C", "1|2|3"),
			"<table><tr><th>A<th>C<tr><td>1<td>3</table><p>[2 cells in hidden rows or columns left out]</p>"},
		"a merge begins in a hidden row": {strings.Replace(grid("A|B", "x|1", "|2"), "</row><row>", `</row><row hidden="1">`, 1) + merge("A2:A3"),
			"<table><tr><th>A<th>B<tr><td>x<td>2</table><p>[1 cell in hidden rows or columns left out]</p>"},
		"the last cell": {`<sheetData><row r="1"><c r="A1"><v>1</v></c><c r="B1"><v>2</v></c></row><row r="1048576"><c r="XFD1048576"><v>3</v></c></row></sheetData>`,
			"<table><tr><td>1<td>2<td><tr><td><td><td>3</table>"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, "<h2>S</h2>"+c.want, read(t, excel(c.sheet))) })
	}
}

func TestCSV(t *testing.T) {
	const plain = "<table><tr><th>a<th>b<tr><td>x<td>1</table>"
	for text, want := range map[string]string{
		"a,b\nx,1":                       plain,
		"\uFEFFa;b\r\n\r\nx;1\r\n;\r\n":  plain,
		"a\tb\rx\t1\r":                   plain,
		"a | b\nx | 1\n":                 plain,
		"sep=^\na^b\nx^1\n":              plain,
		`"a", "b",` + "\n" + `"x", 1,`:   plain,
		"List, 2024\na;b\nx;1\n":         "<p>List, 2024</p>" + plain,
		"a;b, net\nx;1,5\n":              "<table><tr><th>a<th>b, net<tr><td>x<td>1,5</table>",
		"a,b\nx;y|z,1\n":                 "<table><tr><th>a<th>b<tr><td>x;y|z<td>1</table>",
		"a,b\nx\ny,1,2\n":                "<table><tr><th>a<th>b<th><tr><td>x<td><td><tr><td>y<td>1<td>2</table>",
		"a,b\n\"x\n\"\"y\"\"\",3\" <i>":  "<table><tr><th>a<th>b<tr><td>x<br>&#34;y&#34;<td>3&#34; &lt;i&gt;</table>",
		"a\tb\tc\n\t\t1\n":               "<table><tr><th>a<th>b<th>c<tr><td><td><td>1</table>",
		"name\nAda\nLovelace, Ada\nBo\n": "<table><tr><th>name<tr><td>Ada<tr><td>Lovelace, Ada<tr><td>Bo</table>",
	} {
		doc, err := office.ReadCSV(t.Context(), text)
		require.NoError(t, err, text)
		assert.Equal(t, want, short.Replace(doc.HTML), text)
	}
	_, err := office.ReadCSV(t.Context(), "a,b\n\"x,1\ny,2\n")
	assert.ErrorContains(t, err, "line 2 is not closed")
}

func TestASheetsHeadersAndFootersAreGivenWithoutPageNumbers(t *testing.T) {
	file := excel(grid("A") + `<headerFooter><oddHeader>&amp;L&amp;"Arial,Bold"&amp;12R&amp;&amp;D &amp;KFF0000draft&amp;C&amp;A</oddHeader>
		<oddFooter>&amp;CPage &amp;P of &amp;N&amp;RR&amp;&amp;D draft</oddFooter></headerFooter>`)
	assert.Contains(t, read(t, file), "<p>A</p><p>R&amp;D draft</p>")
	assert.Equal(t, 1, strings.Count(read(t, file), "draft"))
	assert.NotContains(t, read(t, file), "Page")

	file = openDocument("spreadsheet", "", `<table name="S"><table-row><table-cell><p>A</p></table-cell></table-row></table>`)
	file["styles.xml"] = `<document-styles><master-styles><master-page><header><region-left><p>Draft</p></region-left></header>
		<header-left display="false"><p>Old</p></header-left><footer><p>Page <page-number>1</page-number></p></footer></master-page></master-styles></document-styles>`
	assert.Equal(t, "<h2>S</h2><p>A</p><p>Draft</p>", read(t, file))
}
