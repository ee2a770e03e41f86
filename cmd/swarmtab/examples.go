package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/swarmtab/swarmtab/schema"
)

// A savedExample is one entry of the file that extract's --examples names.
type savedExample struct {
	File string          `json:"file"`
	URL  string          `json:"url"`
	Data json.RawMessage `json:"data"`
}

// teach learns from the examples in a file. It writes a warning to warn for each value that is not on its page.
func teach(ctx context.Context, reader *schema.Reader, path string, warn io.Writer) (*schema.Reader, error) {
	raw, err := readSavedJSON("--examples", path)
	if raw == nil {
		return reader, err
	}
	var saved []savedExample
	if err := json.Unmarshal(raw, &saved); err != nil {
		return nil, fmt.Errorf("--examples: %s must hold [{file, url, data}]: %w", path, err)
	}
	examples := make([]schema.Example, len(saved))
	for i, e := range saved[:min(len(saved), schema.MaxExamples)] { // Learn refuses more
		if examples[i], err = e.load(filepath.Dir(path)); err != nil {
			return nil, fmt.Errorf("examples[%d]: %w", i, err)
		}
	}
	lesson, err := reader.LearnContext(ctx, examples)
	if err != nil {
		return nil, err
	}
	for _, warning := range lesson.Warnings {
		fmt.Fprintln(warn, "warning:", printable(warning))
	}
	return reader.Taught(lesson.Rules)
}

// load looks for a relative file beside the list of examples, and then in the working directory.
func (e savedExample) load(dir string) (schema.Example, error) {
	if e.File == "" {
		return schema.Example{}, &schema.ArgError{Arg: "file", Problem: "is needed: the path of the saved page"}
	}
	path := filepath.Join(dir, e.File)
	if _, err := os.Stat(path); err != nil || filepath.IsAbs(e.File) {
		path = e.File
	}
	body, err := readSavedFile(path)
	if err != nil {
		return schema.Example{}, err
	}
	doc, err := parseSavedPage(body, e.URL)
	return schema.Example{Doc: doc, Data: e.Data}, err
}
