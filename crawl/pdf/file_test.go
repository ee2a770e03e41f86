// Compiling PDFium takes minutes under the race detector.
//go:build !race

package pdf

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sample is a file of one page. Its fields are added to the dictionaries of the same names.
type sample struct{ content, page, catalog, trailer, objects string }

func (s sample) bytes() []byte {
	font := func(name string) string { return "<</Type /Font /Subtype /Type1 /BaseFont /" + name + ">>" }
	return fmt.Appendf(nil, `%%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R %s>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R %s
/Resources <</Font <</Plain %s /Bold %s /Mono %s>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
%s
trailer <</Root 1 0 R %s>>`, s.catalog, s.page, font("Helvetica"), font("Helvetica-Bold"), font("Courier"), len(s.content), s.content, s.objects, s.trailer)
}

func show(font string, size, x, y float64, text string) string {
	return fmt.Sprintf("BT /%s %g Tf %g %g Td (%s) Tj ET\n", font, size, x, y, text)
}

func plain(x, y float64, text string) string { return show("Plain", 10, x, y, text) }

func TestFiles(t *testing.T) {
	reader := NewReader("", 1)
	defer reader.Close()
	pairs := plain(200, 400, "B-12") + plain(200, 380, "Fen Mill") + plain(50, 380, "Buyer:") + plain(50, 400, "Order:")
	const table = "<table><tr><th>Order:</th><td>B-12</td></tr><tr><th>Buyer:</th><td>Fen Mill</td></tr></table>"
	for name, test := range map[string]struct {
		sample
		want string
	}{
		"values drawn before their labels": {sample{content: pairs}, table},
		"a turned page":                    {sample{content: "0 1 -1 0 612 0 cm " + pairs, page: "/Rotate 90"}, table},
		"a page on its head":               {sample{content: "-1 0 0 -1 612 792 cm " + pairs}, table},
		"a cropped page":                   {sample{content: pairs + plain(50, 700, "Proof"), page: "/CropBox [0 0 612 500]"}, table},
		"a watermark":                      {sample{content: "BT /Plain 60 Tf .7 .7 -.7 .7 60 330 Tm (NOT PAID) Tj ET " + pairs}, table + "<p>NOT PAID</p>"},
		"drawn twice":                      {sample{content: pairs + strings.Repeat(plain(0, 0, " "), 6) + "1 0 0 1 .3 0 cm " + pairs}, table},
		"fonts, and a size in the matrix": {
			sample{content: "BT /Plain 1 Tf 20 0 0 20 50 700 Tm (Locks) Tj ET " + show("Bold", 10, 50, 670, "Use") + plain(50, 650, "Open the gate like this:") +
				show("Mono", 10, 50, 630, "if shut:") + show("Mono", 10, 50, 618, "  lift  it")},
			"<h1>Locks</h1><h2>Use</h2><p>Open the gate like this:</p><pre>if shut:  lift  it</pre>",
		},
		"raised text": {
			sample{content: "BT /Plain 10 Tf 50 700 Td (about 10) Tj 4 Ts /Plain 7 Tf (-4) Tj 0 Ts /Plain 10 Tf ( m, or 10) Tj 4 Ts (-1) Tj 0 Ts ( mm) Tj ET"},
			"<p>about 10<sup>-4</sup> m, or 10<sup>-1</sup> mm</p>",
		},
		"a broken word": {
			sample{content: plain(50, 700, "The millpond feeds a second mill-") + plain(50, 688, "pond.")},
			"<p>The millpond feeds a second millpond.</p>",
		},
		"lines around cells": {
			sample{content: "50 680 60 30 re 110 680 60 30 re 50 660 60 20 re S 110 660 60 .5 re 170 660 .5 20 re f " +
				plain(52, 698, "Gate") + plain(52, 686, "Paddle") + plain(112, 698, "7") + plain(112, 666, "8")},
			"<table><tr><td>Gate Paddle</td><td>7</td></tr><tr><td></td><td>8</td></tr></table>",
		},
		"bullets drawn as shapes": {
			sample{content: "40 701.5 3 3 re f 40 689.5 3 3 re f " + plain(50, 700, "Flour") + plain(50, 688, "Coal")},
			"<ul><li>Flour</li><li>Coal</li></ul>",
		},
		"links": {
			sample{content: plain(50, 700, "Map") + plain(50, 650, "Run"), page: `/Annots [
<</Subtype /Link /Rect [48 695 90 712] /A <</S /URI /URI (https://canal.example/map)>>>>
<</Subtype /Link /Rect [48 645 90 662] /A <</S /URI /URI (javascript:run)>>>>]`},
			`<p><a href="https://canal.example/map">Map</a></p><p>Run</p>`,
		},
		"a filled form": {
			sample{
				content: plain(50, 700, "Buyer:") + plain(50, 680, "Paid:") + plain(50, 660, "Town:") + plain(50, 640, "PIN:"),
				catalog: "/AcroForm <</Fields [5 0 R 7 0 R 8 0 R 9 0 R]>>", page: "/Annots [6 0 R 7 0 R 8 0 R 9 0 R]",
				objects: `5 0 obj <</FT /Tx /T (buyer) /V (Fen Mill) /Kids [6 0 R]>> endobj
6 0 obj <</Subtype /Widget /Parent 5 0 R /Rect [150 695 300 711]>> endobj
7 0 obj <</Subtype /Widget /FT /Btn /T (paid) /V /Yes /AS /Yes /AP <</N <</Yes 4 0 R>>>> /Rect [150 678 160 688]>> endobj
8 0 obj <</Subtype /Widget /FT /Ch /Ff 131072 /T (town) /V (2) /Opt [[(1) (Ely)] [(2) (March)]] /Rect [150 655 300 671]>> endobj
9 0 obj <</Subtype /Widget /FT /Tx /Ff 8192 /T (pin) /V (4711) /Rect [150 635 300 651]>> endobj`,
			},
			"<table><tr><th>Buyer:</th><td>Fen Mill</td></tr><tr><th>Paid:</th><td>☑</td></tr><tr><th>Town:</th><td>March</td></tr></table><p>PIN:</p>",
		},
		"a scan with a stamp": {
			sample{content: "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q " + plain(50, 20, "Copy")},
			"<p>[Page 1 is mostly an image, which has no text layer.]</p><p>Copy</p>",
		},
	} {
		doc, err := reader.Read(t.Context(), test.bytes(), time.Minute)
		require.NoError(t, err, name)
		assert.Equal(t, test.want, strings.ReplaceAll(doc.HTML, "\n", ""), name)
		assert.False(t, doc.Truncated, name)
	}

	doc, err := reader.Read(t.Context(), sample{content: pairs, trailer: "/Info 5 0 R", objects: "5 0 obj <</Title (Caf\\351)>> endobj"}.bytes(), time.Minute)
	require.NoError(t, err)
	assert.Equal(t, "Café", doc.Title)

	key := "<" + strings.Repeat("ab", 32) + ">"
	locked := sample{content: pairs, trailer: "/ID [(a) (a)] /Encrypt <</Filter /Standard /V 1 /R 2 /P -1 /O " + key + " /U " + key + ">>"}
	for want, file := range map[string][]byte{"password": locked.bytes(), "is damaged": []byte("%PDF-1.4 and no more"), "holds no text": sample{}.bytes()} {
		_, err := reader.Read(t.Context(), file, time.Minute)
		assert.ErrorContains(t, err, want)
	}

	doc, err = reader.Read(t.Context(), fileOf(maxPages+1, 1), time.Hour)
	require.NoError(t, err)
	assert.True(t, doc.Truncated)
	assert.Contains(t, doc.HTML, "[Page 5001 and those after it were not read.]")

	doc, err = reader.Read(t.Context(), fileOf(maxPages, 500), 4*time.Second)
	require.NoError(t, err, "a file that is too long for the time gives its first pages")
	assert.True(t, doc.Truncated)
}
