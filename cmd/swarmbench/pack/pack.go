// Package pack reads and writes packs of labelled pages. docs/accuracy.md describes the format.
package pack

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

const casesSuffix = ".jsonl.gz"

// A Case is a page and its labels.
type Case struct {
	ID   string `json:"id"`
	Site string `json:"site"`
	URL  string `json:"url"`
	// Schema names a file in the pack's schemas. It is empty when the page is to be read as Markdown.
	Schema string `json:"schema"`
	// Expected holds the acceptable values of each scored field. None means that any answer is wrong.
	Expected map[string][]any `json:"expected"`

	Dir  string `json:"-"`
	Task string `json:"-"`
}

// Tasks lists the tasks of a pack by name.
func Tasks(dir string) ([]string, error) {
	files, _ := os.ReadDir(filepath.Join(dir, "cases"))
	var tasks []string
	for _, file := range files {
		if task, ok := strings.CutSuffix(file.Name(), casesSuffix); ok {
			tasks = append(tasks, task)
		}
	}
	if len(tasks) == 0 {
		return nil, fmt.Errorf("%s is not a pack: it has no cases/TASK%s", dir, casesSuffix)
	}
	return tasks, nil
}

// Read returns the cases of one task, in their order. Numbers in labels are json.Number.
func Read(dir, task string) ([]Case, error) {
	path := filepath.Join(dir, "cases", task+casesSuffix)
	text, err := readGzip(path)
	if err != nil {
		return nil, err
	}
	var cases []Case
	for i, line := range bytes.Split(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		c := Case{Dir: dir, Task: task}
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.UseNumber()
		if err := decoder.Decode(&c); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, i+1, err)
		}
		if c.ID == "" || c.Site == "" || c.Expected == nil {
			return nil, fmt.Errorf("%s, line %d: a case needs id, site and expected", path, i+1)
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// Document parses the case's page.
func (c Case) Document() (*dom.Document, error) {
	body, err := readGzip(c.pagePath())
	if err != nil {
		return nil, err
	}
	return dom.Parse(body, "", c.URL)
}

// Options say how the case's page is to be read.
func (c Case) Options() (schema.Options, error) {
	if c.Schema == "" {
		return schema.Options{Format: schema.FormatMarkdown}, nil
	}
	text, err := os.ReadFile(c.schemaPath())
	return schema.Options{Schema: text}, err
}

func (c Case) pagePath() string   { return filepath.Join(c.Dir, "pages", c.Task, c.ID+".html.gz") }
func (c Case) schemaPath() string { return filepath.Join(c.Dir, "schemas", c.Schema+".json") }

func readGzip(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	body, err := io.ReadAll(io.LimitReader(unzipped, dom.MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(body) > dom.MaxBytes {
		return nil, fmt.Errorf("%s holds more than %d MiB", path, dom.MaxBytes>>20)
	}
	return body, nil
}
