package export

import (
	"archive/zip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema"
)

func filesOf(t *testing.T, job Job) (contents []string) {
	archive, result := written(t, Markdown, job)
	files, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	for _, file := range files.File {
		content, err := fs.ReadFile(files, file.Name)
		require.NoError(t, err)
		contents = append(contents, string(content))
	}
	require.Len(t, contents, result.Records)
	return contents
}

func TestMarkdownHasAFileForEachPageWithText(t *testing.T) {
	assert.Equal(t, []string{"---\nurl: \"a\"\ntitle: \"T\"\nfinal_url: \"b\"\ntruncated: true\n---\n\n# T\n"}, filesOf(t, jobOf(t, schema.Options{}, "",
		failedRow("f", "markdown"), `{"url":"a","final_url":"b","format":"markdown","title":"T","text":"# T","truncated":true}`)))
	assert.Equal(t, []string{"---\nurl: \"a\"\ntitle: \"\"\n---\n\n````text\n<b>\n```\n````\n"},
		filesOf(t, jobOf(t, schema.Options{Format: "text"}, "", encode(object{"url": "a", "format": "text", "text": "<b>\n```"}))))
	assert.Equal(t, []string{"---\nurl: \"a\"\ntitle: \"\"\ntruncated: true\n---\n\nTh\n"},
		filesOf(t, jobOf(t, schema.Options{}, "", `{"url":"a","format":"json","complete":true,"formats":{"markdown":"Th"},"truncated":true}`)))

	page := func(url, lamps string) string {
		return `{"url":"` + url + `","format":"json","complete":true,"data":{"lamps":` + lamps + `},"formats":{"markdown":"of ` + url + `"}}`
	}
	job := jobOf(t, properties(lampList), "", page("a", `[{"watts":1},{"watts":5},{"watts":6}]`), page("b", `[{"watts":1}]`), page("c", `[{"watts":9}]`))
	_, err := Write(io.Discard, Markdown, job)
	require.ErrorContains(t, err, `with "markdown" among its formats`)
	job.Layout.Formats = []string{"markdown"}
	job.Query = &query.Query{Sort: []string{"-watts"}, Where: []query.Condition{{Field: "watts", Op: "gt", Value: []byte("2")}}}
	assert.Equal(t, []string{"---\nurl: \"c\"\ntitle: \"\"\n---\n\nof c\n", "---\nurl: \"a\"\ntitle: \"\"\n---\n\nof a\n"}, filesOf(t, job))
}

func FuzzFrontMatter(f *testing.F) {
	for _, title := range []string{"a: b\n---\nurl: x", `"\`, "yes", "\u2028\u0085\ufeff\uffff\x00\x7f", " #😀\U0010ffff "} {
		f.Add(title)
	}
	f.Fuzz(func(t *testing.T, title string) {
		if !utf8.ValidString(title) {
			t.Skip()
		}
		var read map[string]any
		require.NoError(t, yaml.Unmarshal([]byte("title: "+quoted(title)), &read))
		require.Equal(t, map[string]any{"title": title}, read)
		require.NotContains(t, quoted(title), "\n")
	})
}

func TestFileNamesStayInTheirFolderAndApart(t *testing.T) {
	urls := []string{"", "con", "%zz", "http://h/a", "http://h/a", "https://h/a"}
	for _, path := range []string{
		"", "a/", "a/b", "a.md", "A", "a?x=1", "a?x=2", "a#x", "../../x", "%2e%2e%2f%2e%2e%2fx", `..\..\x`, "a%2Fb", "%00", "%ff", "caf\u00e9", "cafe\u0301",
		"NUL.txt", "a. ", strings.Repeat("a", 5000), strings.Repeat("a", 5001), strings.Repeat("한", 900), strings.Repeat("ᾂ/", 900),
	} {
		urls = append(urls, "http://h/"+path)
	}
	var rows []string
	for _, url := range urls {
		rows = append(rows, encode(object{"url": url, "format": "markdown", "text": "x"}))
	}
	dir := filepath.Join(t.TempDir(), "new", "pages")
	for range 2 { // the second run replaces the files of the first
		result, err := WriteFolder(dir, jobOf(t, schema.Options{}, "", rows...))
		require.NoError(t, err)
		require.Equal(t, len(urls), result.Records)
	}
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	folded := map[string]bool{}
	for _, entry := range entries {
		assert.Regexp(t, `^[\pL\pN][\pL\pM\pN-]*-[0-9a-f]{10}(_2)?\.md$`, entry.Name())
		assert.Less(t, len(norm.NFD.String(entry.Name())), 256)
		folded[strings.ToLower(norm.NFD.String(entry.Name()))] = true
	}
	assert.Len(t, folded, len(urls))
	assert.Regexp(t, `^example-com-docs-café-page-2-\w+\.md$`, fileNames{}.next("https://me:secret@Example.com/docs/Caf%C3%A9?page=2"))
}
