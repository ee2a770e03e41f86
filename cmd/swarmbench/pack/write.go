package pack

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
)

// A Site is pages that are read with one schema.
type Site struct {
	Name   string
	Schema json.RawMessage
	Pages  []Page
}

// A Page is a saved page with the right value of each field. Nil, "" or an empty list says that the page has none.
type Page struct {
	URL  string
	HTML []byte
	Data map[string]any
}

// AnyOf is a field's value in Page.Data where several are right. The first is the one that examples teach.
type AnyOf []any

// Write saves sites as one task of the pack in dir, in place of any task of that name.
func Write(dir, task string, sites []Site) error {
	var lines bytes.Buffer
	for _, site := range sites {
		c := Case{Site: site.Name, Schema: site.Name, Dir: dir, Task: task}
		if err := writeFile(c.schemaPath(), site.Schema); err != nil {
			return err
		}
		for i, page := range site.Pages {
			c.ID, c.URL, c.Expected = fmt.Sprintf("%s-%02d", site.Name, i+1), page.URL, expected(page.Data)
			if err := json.NewEncoder(&lines).Encode(c); err != nil {
				return fmt.Errorf("%s: %w", c.ID, err)
			}
			if err := writeGzip(c.pagePath(), page.HTML); err != nil {
				return err
			}
		}
	}
	return writeGzip(filepath.Join(dir, "cases", task+casesSuffix), lines.Bytes())
}

func expected(data map[string]any) map[string][]any {
	labels := map[string][]any{}
	for field, value := range data {
		values, several := value.(AnyOf)
		if !several {
			values = AnyOf{value}
		}
		labels[field] = []any{}
		for _, v := range values {
			if r := reflect.ValueOf(v); v != nil && v != "" && (r.Kind() != reflect.Slice || r.Len() > 0) {
				labels[field] = append(labels[field], v)
			}
		}
	}
	return labels
}

func writeGzip(path string, body []byte) error {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	if _, err := zipper.Write(body); err != nil {
		return err
	}
	if err := zipper.Close(); err != nil {
		return err
	}
	return writeFile(path, zipped.Bytes())
}

func writeFile(path string, body []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, body, 0o644)
}
