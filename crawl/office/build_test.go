package office_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/office"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// parts are the files of a container. The XML in these tests has no namespaces where the readers need none.
type parts map[string]string

func (p parts) with(more parts) parts {
	maps.Copy(p, more)
	return p
}

func (p parts) zip() []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		part, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		_, _ = part.Write([]byte(p[name]))
	}
	archive.Close()
	return file.Bytes()
}

// relations takes kinds and targets in turn. Each relationship's ID is its target.
func relations(pairs ...string) string {
	var xml string
	for pair := range slices.Chunk(pairs, 2) {
		mode := ""
		if strings.Contains(pair[1], ":") {
			mode = "External"
		}
		xml += fmt.Sprintf(`<Relationship Id=%q Type="http://purl.oclc.org/ooxml/officeDocument/relationships/%s" Target=%[1]q TargetMode=%[3]q/>`,
			pair[1], pair[0], mode)
	}
	return "<Relationships>" + xml + "</Relationships>"
}

func word(body string) parts {
	return parts{
		"_rels/.rels": relations("officeDocument", "word/main.xml", "core-properties", "core.xml"),
		"word/_rels/main.xml.rels": relations("styles", "styles.xml", "numbering", "numbering.xml", "footnotes", "footnotes.xml",
			"comments", "comments.xml", "header", "h1.xml", "header", "h2.xml", "footer", "f1.xml",
			"hyperlink", "https://example.com/", "hyperlink", "javascript:go()"),
		"word/main.xml": `<?xml version="1.0"?><w:document><w:body>` + body + "</w:body></w:document>",
	}
}

func run(text string) string { return "<r><t>" + text + "</t></r>" }

func paragraph(properties, text string) string {
	return "<p><pPr>" + properties + "</pPr>" + run(text) + "</p>"
}

func excel(worksheet string) parts {
	return parts{
		"_rels/.rels":            relations("officeDocument", "xl/book.xml"),
		"xl/book.xml":            `<workbook><sheets><sheet name="S" r:id="s1.xml"/></sheets></workbook>`,
		"xl/_rels/book.xml.rels": relations("worksheet", "s1.xml", "styles", "styles.xml", "sharedStrings", "/xl/strings.xml"),
		"xl/_rels/s1.xml.rels":   relations("hyperlink", "https://example.com/", "comments", "comments.xml"),
		"xl/s1.xml":              "<worksheet>" + worksheet + "</worksheet>",
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yyyy"/></numFmts>
			<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="10"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
	}
}

// grid makes a sheet's data from rows whose cells are parted by bars.
func grid(rows ...string) string {
	var xml string
	for _, row := range rows {
		xml += "<row>"
		for cell := range strings.SplitSeq(row, "|") {
			xml += `<c t="inlineStr"><is><t>` + cell + "</t></is></c>"
		}
		xml += "</row>"
	}
	return "<sheetData>" + xml + "</sheetData>"
}

func openDocument(kind, styles, body string) parts {
	return parts{
		"mimetype": "application/vnd.oasis.opendocument." + kind,
		"content.xml": fmt.Sprintf("<document-content><automatic-styles>%s</automatic-styles><body><%s>%s</%[2]s></body></document-content>",
			styles, kind, body),
	}
}

// short drops the end tags of rows and cells, which makes expected tables easier to read.
var short = strings.NewReplacer("</td>", "", "</th>", "", "</tr>", "")

func read(t *testing.T, file parts) string {
	t.Helper()
	doc, err := office.Read(t.Context(), file.zip())
	require.NoError(t, err)
	require.False(t, doc.Truncated)
	return short.Replace(doc.HTML)
}

func requireParses(t *testing.T, doc office.Document) {
	t.Helper()
	_, err := dom.ParseString("<html><body>"+doc.HTML, "")
	require.NoError(t, err)
}
