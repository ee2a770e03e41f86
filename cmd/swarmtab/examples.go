package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/saved"
	"github.com/swarmtab/swarmtab/schema"
)

// A savedExample is one entry of the file that extract's --examples names.
type savedExample struct {
	File string          `json:"file"`
	URL  string          `json:"url"`
	Data json.RawMessage `json:"data"`
}

// teach learns from the examples in a file. It prints a warning for each value that is not on its page.
func teach(cmd *cobra.Command, reader *schema.Reader, path string, source exampleSource) (*schema.Reader, error) {
	raw, err := readSavedJSON("--examples", path)
	if raw == nil {
		return reader, err
	}
	var entries []savedExample
	if err := json.Unmarshal(raw, &entries); err != nil {
		return nil, fmt.Errorf("--examples: %s must hold [{file, url, data}]: %w", path, err)
	}
	examples := make([]schema.Example, len(entries))
	for i, e := range entries[:min(len(entries), schema.MaxExamples)] { // Learn refuses more
		if examples[i], err = source.load(cmd, e, filepath.Dir(path)); err != nil {
			return nil, fmt.Errorf("examples[%d]: %w", i, err)
		}
	}
	lesson, err := reader.LearnContext(cmd.Context(), examples)
	if err != nil {
		return nil, err
	}
	for _, warning := range lesson.Warnings {
		cmd.PrintErrln("warning:", printable(warning))
	}
	return reader.Taught(lesson.Rules)
}

// exampleSource is where the pages of examples come from.
type exampleSource struct {
	decoder pageDecoder
	// files holds the pages of the examples that name no file.
	files *saved.Set
}

func (s exampleSource) load(cmd *cobra.Command, e savedExample, dir string) (schema.Example, error) {
	page, err := s.page(e, dir)
	if err != nil {
		return schema.Example{}, err
	}
	if e.File == "" {
		e.URL = "" // the page knows where its redirects ended
	}
	decoded, err := s.decoder.decode(cmd, page, e.URL)
	return schema.Example{Doc: decoded.doc, Data: e.Data}, err
}

// page looks for a relative file beside the list of examples, and then in the working directory.
func (s exampleSource) page(e savedExample, dir string) (*kept.Page, error) {
	switch {
	case e.File == "" && e.URL == "":
		return nil, &schema.ArgError{Arg: "file", Problem: "is needed: the path of the saved page. Or give the url of one of the pages that are read"}
	case e.File == "":
		return s.files.Find(e.URL)
	}
	if err := checkAddress(e.URL); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, e.File)
	if _, err := os.Stat(path); err != nil || filepath.IsAbs(e.File) {
		path = e.File
	}
	return saved.ReadPage(path)
}
