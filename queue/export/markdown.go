package export

import (
	"archive/zip"
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema"
)

// CheckMarkdown fails if the layout shows that the job's rows have no text for Markdown files.
func CheckMarkdown(layout query.Layout) error {
	if layout.Format == "" || slices.ContainsFunc(append([]string{layout.Format}, layout.Formats...), func(format string) bool {
		return strings.EqualFold(format, schema.FormatMarkdown) || strings.EqualFold(format, schema.FormatText)
	}) {
		return nil
	}
	return noText(layout.Format)
}

func noText(format string) error {
	return &schema.ArgError{Arg: "format", Problem: fmt.Sprintf(
		`Markdown files need the pages' text, and this job's rows are %s: run it, or reextract it, with "markdown" among its formats`, format)}
}

// WriteFolder writes a Markdown file for each page into dir, which it makes if need be. Each file appears whole. One
// that an earlier run wrote for the same URL is replaced, and all others are left alone.
func WriteFolder(dir string, job Job) (Result, error) {
	if err := CheckMarkdown(job.Layout); err != nil {
		return Result{}, err
	}
	return job.run(markdownPage, func(table *query.Table) ([]string, error) {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return nil, err
		}
		root, err := os.OpenRoot(dir)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		draft := "." + rand.Text() + ".part"
		return eachFile(table, func(name string, content []byte) error {
			err := root.WriteFile(draft, content, 0o666)
			if err == nil {
				err = root.Rename(draft, name)
			}
			if err != nil {
				_ = root.Remove(draft) // it may never have been made
			}
			return err
		})
	})
}

func writeZIP(w io.Writer, table *query.Table) ([]string, error) {
	archive, now := zip.NewWriter(w), time.Now()
	notes, err := eachFile(table, func(name string, content []byte) error {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: now})
		if err == nil {
			_, err = file.Write(content)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return notes, archive.Close()
}

// contentField holds a page's whole file.
const contentField = "content"

func eachFile(table *query.Table, write func(name string, content []byte) error) (notes []string, err error) {
	if table.Failed > 0 {
		notes = []string{fmt.Sprintf("Pages that failed have no file: %d.", table.Failed)}
	}
	names := fileNames{}
	return notes, table.Each(func(page query.Record) error {
		return write(names.next(gjson.ParseBytes(page.Get(query.URLField)).Str), []byte(gjson.ParseBytes(page.Get(contentField)).Str))
	})
}

func markdownPage(row query.Row) (query.Record, error) {
	if row.Failed || row.Removed() {
		return nil, nil
	}
	body, err := markdownOf(row)
	if err != nil {
		return nil, err
	}
	head := "---\nurl: " + quoted(row.URL) + "\ntitle: " + quoted(row.Title) + "\n"
	if row.FinalURL != "" {
		head += "final_url: " + quoted(row.FinalURL) + "\n"
	}
	if row.Truncated {
		head += "truncated: true\n"
	}
	return query.Record{
		{Name: query.URLField, Value: gjson.AppendJSONString(nil, row.URL)},
		{Name: contentField, Value: gjson.AppendJSONString(nil, head+"---\n\n"+strings.TrimSuffix(body, "\n")+"\n")},
	}, nil
}

func markdownOf(row query.Row) (string, error) {
	markdown, plain := row.Formats.Get(schema.FormatMarkdown), row.Formats.Get(schema.FormatText)
	switch {
	case markdown.Exists():
		return markdown.Str, nil
	case row.Format == schema.FormatMarkdown:
		return row.Text, nil
	case plain.Exists() || row.Format == schema.FormatText:
		return fenced(cmp.Or(plain.Str, row.Text)), nil
	}
	return "", noText(row.Format)
}

// fenced puts plain text in a code block, where nothing in it is read as markup.
func fenced(text string) string {
	longest := 2
	for run := range strings.FieldsFuncSeq(text, func(char rune) bool { return char != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "text\n" + text + "\n" + fence
}

// quoted returns text as one line that both YAML and JSON read as that string.
func quoted(text string) string {
	var out strings.Builder
	for _, char := range text {
		switch {
		case char == '"' || char == '\\':
			out.WriteString(`\` + string(char))
		case char <= 0xFFFF && !unicode.IsPrint(char):
			fmt.Fprintf(&out, `\u%04x`, char)
		default:
			out.WriteRune(char)
		}
	}
	return `"` + out.String() + `"`
}
