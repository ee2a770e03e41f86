package office_test

import (
	"archive/zip"
	"bytes"
	"context"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/office"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// compound makes the start of an OLE file whose directory names streams.
func compound(streams ...string) []byte {
	file := append([]byte("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"), make([]byte, 504)...)
	for _, name := range streams {
		entry := make([]byte, 128)
		for i := range name {
			entry[2*i] = name[i]
		}
		entry[64], entry[66] = byte(2*len(name)+2), 2
		file = append(file, entry...)
	}
	return file
}

// declaring makes a Word file whose styles declare a false size.
func declaring(size uint64) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range word(paragraph("", "A")) {
		part, _ := archive.Create(name)
		_, _ = part.Write([]byte(content))
	}
	part, _ := archive.CreateRaw(&zip.FileHeader{Name: "word/styles.xml", UncompressedSize64: size, CompressedSize64: uint64(len(wordStyles))})
	_, _ = part.Write([]byte(wordStyles))
	archive.Close()
	return file.Bytes()
}

func TestFailures(t *testing.T) {
	sound, many := word(paragraph("", "A")).zip(), word("")
	for i := range pack.MaxParts {
		many[strconv.Itoa(i)] = ""
	}
	for name, c := range map[string]struct {
		file []byte
		code errcode.Code
		says string
	}{
		"cut short":          {sound[:len(sound)/2], errcode.Unreadable, "damaged"},
		"broken XML":         {word("<p><r></p>").zip(), errcode.Unreadable, "word/main.xml is not well-formed"},
		"missing slide":      {powerPoint("").with(parts{"_rels/deck.xml.rels": relations()}).zip(), errcode.Unreadable, "missing"},
		"missing string":     {excel(`<sheetData><row><c t="s"><v>4</v></c></row></sheetData>`).zip(), errcode.Unreadable, "missing"},
		"empty":              {word("<p/>").zip(), errcode.Unreadable, "no text"},
		"locked":             {compound("WordDocument", "EncryptedPackage"), errcode.Unreadable, "password"},
		"locked ODF":         {openDocument("text", "", "").with(parts{"META-INF/manifest.xml": "<m><encryption-data/></m>"}).zip(), errcode.Unreadable, "password"},
		"old Word":           {compound("WordDocument", "Workbook"), errcode.Unreadable, ".doc); save it as .docx"},
		"too deep":           {word(strings.Repeat("<sdt>", pack.MaxDepth)).zip(), errcode.TooLarge, "nests"},
		"too many parts":     {many.zip(), errcode.TooLarge, "parts"},
		"too large":          {declaring(pack.MaxBytes), errcode.TooLarge, "256 MiB"},
		"more than declared": {declaring(10), errcode.Unreadable, "damaged"},
	} {
		_, err := office.Read(t.Context(), c.file)
		assert.Equal(t, c.code, errcode.Of(err), name)
		assert.ErrorContains(t, err, c.says, name)
	}
	_, err := office.Read(t.Context(), compound("Workbook"))
	assert.ErrorIs(t, err, office.ErrLegacy)
}

func TestOtherFiles(t *testing.T) {
	for _, file := range [][]byte{
		nil, []byte("a,b"), compound("Mail"), parts{"a.txt": "a"}.zip(), parts{"mimetype": "application/epub+zip"}.zip(),
		word("").with(parts{"word/main.xml": "<VisioDocument/>"}).zip(),
	} {
		_, err := office.Read(t.Context(), file)
		assert.ErrorIs(t, err, office.ErrNotDocument)
	}
}

func TestTitle(t *testing.T) {
	doc, err := office.Read(t.Context(), word(paragraph("", "A")).with(parts{"core.xml": "<p><dc:title> Q&amp;A\n</dc:title></p>"}).zip())
	require.NoError(t, err)
	assert.Equal(t, "Q&A", doc.Title)
}

func TestContext(t *testing.T) {
	ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	_, err := office.Read(ctx, word(paragraph("", "A")).zip())
	assert.Equal(t, errcode.Timeout, errcode.Of(err))
	_, err = office.ReadCSV(ctx, "a,b")
	assert.Equal(t, errcode.Timeout, errcode.Of(err))
}

func TestRepeatsAreTruncated(t *testing.T) {
	const table = `<table><table-row number-rows-repeated="2000000000"><table-cell number-columns-repeated="100"><p>1</p></table-cell></table-row></table>`
	doc, err := office.Read(t.Context(), openDocument("spreadsheet", "", table).zip())
	require.NoError(t, err)
	assert.True(t, doc.Truncated)
	assert.True(t, strings.HasSuffix(doc.HTML, "</td></tr></table>"))
	assert.InDelta(t, dom.MaxTags-1000, strings.Count(doc.HTML, "<"), 900)
}

// TestLibreOfficeFiles reads the same content as LibreOffice 7.4 saves it in each format.
// The unused layouts were removed from tender.pptx, to keep it small.
func TestLibreOfficeFiles(t *testing.T) {
	for formats, want := range map[string]string{
		"docx odt": `<h1>Roads</h1><p>Pave 40 m<sup>2</sup>[1] by the <a href="https://example.com/">plan</a>.</p>` +
			`<ol><li>Terms<p>1.1 Bids</p><p>(a) Sealed</p></li></ol>` +
			`<table><tr><th>Lot<th>Street<tr><td rowspan="2">North<td>Elm<tr><td>Oak</table><h2>Footnotes</h2><p>[1] Roughly.</p>`,
		"xlsx ods": `<h2>Bids</h2><p>Bids received</p><table><tr><th>Firm<th>Day<th>Rebate<th>Price` +
			`<tr><td>Acme<td><time datetime="2024-04-03">03.04.2024</time><td>12.5%<td>£1,234.50</table><p>[1 hidden sheet left out]</p>`,
		"pptx odp": "<h2>Roads</h2><ul><li>North<ul><li>Elm</li></ul></li></ul><h3>Speaker notes</h3><p>Be brief.</p>",
	} {
		for format := range strings.FieldsSeq(formats) {
			file, err := os.ReadFile("testdata/tender." + format)
			require.NoError(t, err)
			doc, err := office.Read(t.Context(), file)
			require.NoError(t, err, format)
			assert.Equal(t, "Tender", doc.Title, format)
			assert.Equal(t, want, strings.ReplaceAll(short.Replace(doc.HTML), "\t", ""), format)
		}
	}
}

// FuzzRead changes one part of a container, since changes to a ZIP file's own bytes only fail its checksums.
func FuzzRead(f *testing.F) {
	files := []func() parts{
		func() parts {
			return word(item(1, 1, "A") + "<tbl><tr>" + cell("<vMerge/>", "B") + "</tr></tbl><p>" + field("", "<oMath><d/></oMath>") + "</p>").
				with(parts{"word/styles.xml": wordStyles, "word/numbering.xml": wordNumbering})
		},
		func() parts {
			return excel(grid("A", "B|C", "", "1|2") + `<mergeCells><mergeCell ref="A1:B2"/></mergeCells>`)
		},
		func() parts { return powerPoint(label(0, 0, 9, "A") + label(0, 9, 90, "B")) },
		func() parts {
			return openDocument("text", openStyles, `<list style-name="L"><list-item><h>A<s c="2"/></h></list-item></list>`)
		},
		func() parts {
			return openDocument("spreadsheet", "", `<table><table-row><table-cell number-rows-spanned="2"><p>A</p></table-cell></table-row></table>`)
		},
		func() parts {
			return openDocument("presentation", "", `<page><g><rect x="1cm"><p>A</p></rect></g></page>`)
		},
	}
	for i, file := range files {
		for name, content := range file() {
			f.Add(uint8(i), name, content)
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, name, content string) {
		doc, err := office.Read(t.Context(), files[int(kind)%len(files)]().with(parts{strings.TrimRight(name, "/"): content}).zip())
		require.True(t, err == nil || errcode.Of(err) != "", err)
		requireParses(t, doc)
	})
}

func FuzzReadCSV(f *testing.F) {
	f.Add("sep=;\nTitle\na;b\n\"x\ny\";1\n;;2")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := office.ReadCSV(t.Context(), text)
		require.True(t, err == nil || errcode.Of(err) != "", err)
		requireParses(t, doc)
	})
}
