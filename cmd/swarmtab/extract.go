package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// extractContextChars is how much of the page an incomplete envelope carries.
const extractContextChars = 4000

type extractFlags struct {
	options                       schema.Options
	schema, fields, examples, url string
	mainOnly                      bool
}

func newExtractCommand() *cobra.Command {
	var f extractFlags
	cmd := &cobra.Command{
		Use:   "extract (--schema FILE | --fields FILE | --format FORMAT) PAGE.html",
		Short: "Extract data or content from a saved page, offline",
		Long: "Reads one saved page (- for standard input) with no server, database or browser.\n" +
			"With --schema or --fields it prints the envelope as JSON, and succeeds even when values are missing.",
		Example: "  swarmtab extract --schema product.json --url https://shop.example/lamp lamp.html\n" +
			"  swarmtab extract --format markdown article.html",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.schema, "schema", "", "`file` with a JSON Schema to fill")
	flags.StringVar(&f.fields, "fields", "", "`file` with a JSON object of names and CSS selectors")
	flags.StringVar(&f.options.Items, "items", "", "CSS `selector` of repeated records, with --fields")
	flags.StringVar(&f.examples, "examples", "", "`file` with [{file, url, data}]: pages of the same site and their right values")
	flags.StringVar(&f.options.Format, "format", "", "markdown (the default), text, html, links, seo or json")
	flags.StringVar(&f.url, "url", "", "the page's address, to make its links absolute")
	flags.BoolVar(&f.mainOnly, "main-only", true, "leave out menus, footers and the like")
	flags.StringVar(&f.options.Selector, "selector", "", "CSS `selector` of the part to read")
	flags.StringVar(&f.options.ExcludeSelector, "exclude-selector", "", "CSS `selector` of parts to leave out")
	return cmd
}

func (f *extractFlags) run(cmd *cobra.Command, page string) error {
	reader, err := f.reader()
	if err != nil {
		return err
	}
	if reader, err = teach(cmd.Context(), reader, f.examples, cmd.ErrOrStderr()); err != nil {
		return err
	}
	var body []byte
	if page == "-" {
		body, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), dom.MaxBytes+1))
	} else {
		body, err = readSavedFile(page)
	}
	if err != nil {
		return err
	}
	doc, err := parseSavedPage(body, f.url)
	if err != nil {
		return err
	}
	out, err := reader.Read(doc, extractContextChars)
	if err != nil {
		return err
	}
	if _, resolves := doc.Resolve("/"); !resolves && reader.WantsAbsoluteURLs() && len(out.Envelope.Missing) > 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), `warning: a relative link is not a "uri", so it is left out. Give the page's address with --url.`)
	}
	return deliver(cmd, "", []byte(strings.TrimSuffix(out.Text, "\n")+"\n"))
}

func (f *extractFlags) reader() (reader *schema.Reader, err error) {
	o := f.options
	o.MainOnly = &f.mainOnly
	if o.Schema, err = readSavedJSON("--schema", f.schema); err != nil {
		return nil, err
	}
	if o.Fields, err = readSavedJSON("--fields", f.fields); err != nil {
		return nil, err
	}
	return schema.Compile(o)
}

func parseSavedPage(body []byte, address string) (*dom.Document, error) {
	if _, err := whatwg.Parse(address); address != "" && err != nil {
		return nil, &schema.ArgError{Arg: "url", Problem: fmt.Sprintf("%q is not an absolute URL, such as https://example.com/page", address)}
	}
	return dom.Parse(body, "", address)
}

// readSavedJSON reads the file that a flag names, in whichever Unicode encoding
// its editor chose. No name gives nil.
func readSavedJSON(flag, path string) (json.RawMessage, error) {
	if path == "" {
		return nil, nil
	}
	body, err := readSavedFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	text, err := dom.DecodeSaved(body)
	if err != nil {
		return nil, fmt.Errorf("%s: %s %w", flag, path, err)
	}
	var document json.RawMessage
	err = json.Unmarshal([]byte(text), &document)
	if strings.TrimSpace(text) == "" || string(document) == "null" {
		return nil, fmt.Errorf("%s: %s is empty", flag, path)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(text[:max(0, syntax.Offset-1)], "\n")
		return nil, fmt.Errorf("%s: %s is not valid JSON at line %d: %w", flag, path, line, err)
	}
	return document, err
}

// readSavedFile reads a file up to one byte past the parser's limit, so that the parser refuses a huge one.
func readSavedFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, dom.MaxBytes+1))
}
