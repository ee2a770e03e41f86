package e2e

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

const (
	titleAndPrice = `{"properties":{"title":{"type":"string"},"price":{"type":"number"}}}`
	jugAsOneFile  = "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b\r\n\r\n--b\r\nContent-Type: text/html; charset=iso-8859-1\r\n" +
		"Content-Transfer-Encoding: quoted-printable\r\nContent-Location: https://shop.example/jugs/1\r\n\r\n" +
		"<h1>Cr=E8me j=\r\nug</h1><p>Price: $7</p><a href=3D\"2\">Next</a>\r\n--b--\r\n"
	priceListPDF = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources <</Font <</F1 5 0 R>>>>>> endobj
4 0 obj <</Length 41>> stream
BT /F1 12 Tf 72 720 Td (Price: $12) Tj ET
endstream endobj
5 0 obj <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> endobj
trailer <</Root 1 0 R>>`
)

// pickFromLines applies a gjson path to each line.
func pickFromLines(lines, path string) (picked []string) {
	for line := range strings.Lines(lines) {
		picked = append(picked, gjson.Get(line, path).Raw)
	}
	return picked
}

func TestExtractTellsASingleFileByItsContent(t *testing.T) {
	t.Parallel()
	home, schema := rig.NewHome(t), writeFile(t, "schema.json", titleAndPrice)
	jug := writeFile(t, "jug.html", jugAsOneFile)
	require.Equal(t, `{"title":"Crème jug","price":7}`, gjson.Get(home.MustRun("extract", "--schema", schema, jug), "data").Raw)
	require.Contains(t, home.MustRun("extract", "--format", "links", jug), "https://shop.example/jugs/2")
	require.Equal(t, "Price: $12\n", home.MustRun("extract", writeFile(t, "list.html", priceListPDF)))

	out := home.Run("extract", writeFile(t, "letter.html", "PK\x03\x04<h1>Not a page</h1>"))
	require.Equal(t, 1, out.Status)
	require.Contains(t, out.Stderr, "letter.html: the file is a ZIP archive")
	require.Empty(t, out.Stdout)

	require.Contains(t, home.Run("extract", "-o", jug, jug).Stderr, "also one of the files to read")
}

func TestExtractReadsAFolderAndLearnsFromItsPages(t *testing.T) {
	t.Parallel()
	home, folder := rig.NewHome(t), t.TempDir()
	for name, content := range map[string]string{
		"10.html": "<h1>Ten</h1><p>Carved from: <i>Oak</i>", "9.html": "<h1>Nine</h1><p>Carved from: <i>Ash</i>", "notes.txt": "notes", "word.docx": "PK\x03\x04",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	schema := writeFile(t, "schema.json", `{"properties":{"wood":{"type":"string"}}}`)
	examples := writeFile(t, "examples.json", `[{"url":"https://shop.example/p/9.html","data":{"wood":"Ash"}}]`)
	command := []string{"extract", "--schema", schema, "--examples", examples, "--url", "https://shop.example/p/", folder}

	out := home.Run(command...)
	require.Zero(t, out.Status, out.Stderr)
	require.Equal(t, []string{
		`[0,"https://shop.example/p/9.html","Ash"]`, `[1,"https://shop.example/p/10.html","Oak"]`, `[2,"https://shop.example/p/word.docx","unreadable"]`,
	}, pickFromLines(out.Stdout, "[index,url,data.wood,error.code]"))
	require.Regexp(t, `^Done: 3 rows \(2 complete, 1 failed\) in .* s\. Passed over: text files that are not HTML 1\.\n$`, out.Stderr)

	table := filepath.Join(folder, "woods.csv")
	require.Empty(t, home.MustRun(append(command, "-o", table)...))
	written, err := os.ReadFile(table)
	require.NoError(t, err)
	require.Regexp(t, `(?s)wood.*Ash.*Oak`, string(written))

	require.Equal(t, 1, home.Run("extract", t.TempDir()).Status, "a folder with no page")
}

func wgetSite(t *testing.T) string {
	routes := http.NewServeMux()
	serve := func(pattern, contentType, body string) {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			fmt.Fprint(w, body)
		})
	}
	serve("/{$}", "text/html", `<link rel=stylesheet href=s.css><h1>Shop</h1><img src=gone.png><a href=old>a</a><a href=jug>b</a><a href=gone>c</a>`)
	serve("/robots.txt", "text/plain", "User-agent: *\nAllow: /\n")
	serve("/s.css", "text/css", "p {}")
	serve("/jug", "text/html; charset=iso-8859-1", "<h1>Cr\xe8me jug</h1><p>Price: $7")
	routes.Handle("/old", http.RedirectHandler("/lamp", http.StatusMovedPermanently))
	routes.HandleFunc("/lamp", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Encoding", "gzip")
		_ = http.NewResponseController(w).Flush() // so that the body is chunked
		zipped := gzip.NewWriter(w)
		fmt.Fprint(zipped, "<h1>Lamp</h1><p>Price: $41.50")
		zipped.Close()
	})
	return rig.Site(t, routes)
}

func TestExtractReadsWhatWgetWrites(t *testing.T) {
	t.Parallel()
	home, site, folder, schema := rig.NewHome(t), wgetSite(t), t.TempDir(), writeFile(t, "schema.json", titleAndPrice)
	wget := func(args ...string) {
		cmd := exec.Command("wget", append(args, "--no-config", "--no-proxy", "--delete-after")...)
		cmd.Dir = folder
		log, err := cmd.CombinedOutput()
		require.Contains(t, []int{0, 8}, cmd.ProcessState.ExitCode(), "8 is for a 404: %v\n%s", err, log)
	}
	wget("--recursive", "--page-requisites", "--warc-file=site", "--warc-cdx", site+"/")
	archive := filepath.Join(folder, "site.warc.gz")
	want := []string{
		`["/",200,{"title":"Shop"}]`, `["/old","/lamp",200,{"title":"Lamp","price":41.5}]`, `["/jug",200,{"title":"Crème jug","price":7}]`, `["/gone",404,"not_found"]`,
	}
	rows := func(lines string) []string {
		return pickFromLines(strings.ReplaceAll(lines, site, ""), "[url,final_url,status,data,error.code]")
	}
	out := home.Run("extract", "--schema", schema, archive)
	require.Zero(t, out.Status, out.Stderr)
	require.Equal(t, want, rows(out.Stdout))
	require.Regexp(t, `Passed over: images 1, records with no web address \d, robots.txt 1, styles 1\.`, out.Stderr)

	wget("--warc-file=again", "--warc-dedup=site.cdx", "--no-warc-compression", site+"/jug")
	again, err := os.Open(filepath.Join(folder, "again.warc"))
	require.NoError(t, err)
	defer again.Close()
	piped := home.Command("extract", "--schema", schema, archive, "-")
	piped.Stdin = again
	lines, err := piped.Output()
	require.NoError(t, err)
	require.Equal(t, append(want, `["/jug",200,"not_found"]`), rows(string(lines)), "a revisit is reported")

	whole, err := os.ReadFile(archive)
	require.NoError(t, err)
	out = home.Run("extract", "--schema", schema, writeFile(t, "cut.warc.gz", string(whole[:len(whole)-40])))
	require.Equal(t, 1, out.Status)
	require.Equal(t, want, rows(out.Stdout))
	require.Regexp(t, `cut.warc.gz: record \d+ .*the file ends too soon\n4 rows were written`, out.Stderr)
}
