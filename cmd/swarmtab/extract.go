package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/saved"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/queue/export"
	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// extractContextChars is how much of the page an incomplete envelope carries.
const extractContextChars = 4000

const relativeLinkWarning = `warning: a relative link is not a "uri", so it is left out. Give the page's address with --url.`

type extractFlags struct {
	options                               schema.Options
	schema, fields, examples, url, output string
	formats                               []string
	mainOnly, siteEvidence, linkTargets   bool
	minConfidence                         float64
	// layout is set with the reader.
	layout query.Layout
}

func newExtractCommand() *cobra.Command {
	var f extractFlags
	cmd := &cobra.Command{
		Use:   "extract (--schema FILE | --fields FILE | --format FORMAT) FILE|FOLDER...",
		Short: "Extract data or content from saved pages, offline",
		Long: "Reads HTML, MHTML, PDF, office, CSV and WARC files, gzipped or not (- for standard input), with no server, database or browser.\n" +
			"For one page, --schema or --fields prints the envelope as JSON, and succeeds even when values are missing.\n" +
			"For several files, a folder or a WARC file, it prints a line for each page, as crawl does.",
		Example: "  swarmtab extract --schema product.json --url https://shop.example/lamp lamp.html\n" +
			"  swarmtab extract --format markdown article.html\n" +
			"  swarmtab extract --schema product.json -o products.csv shop.warc.gz",
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.schema, "schema", "", "`file` with a JSON Schema to fill")
	flags.StringVar(&f.fields, "fields", "", "`file` with a JSON object of names and CSS selectors")
	flags.StringVar(&f.options.Items, "items", "", "CSS `selector` of repeated records, with --fields")
	flags.StringVar(&f.examples, "examples", "", "`file` with [{file, url, data}]: pages of the same site and their right values")
	flags.StringVar(&f.options.Format, "format", "", "markdown (the default), text, html, links, seo or json")
	flags.StringArrayVar(&f.formats, "formats", nil, "more formats of each page, which is then printed as JSON: markdown, text, html, links, seo")
	flags.BoolVar(&f.linkTargets, "link-targets", true, "keep links' addresses and images in Markdown")
	flags.StringVar(&f.url, "url", "", "the page's address, or the folder's, to make links absolute")
	flags.BoolVar(&f.mainOnly, "main-only", true, "leave out menus, footers and the like")
	flags.StringVar(&f.options.Selector, "selector", "", "CSS `selector` of the part to read")
	flags.StringVar(&f.options.ExcludeSelector, "exclude-selector", "", "CSS `selector` of parts to leave out")
	flags.Float64Var(&f.minConfidence, "min-confidence", 0, "leave out values whose confidence is below this `share`; from 0.9 a value is sure")
	flags.BoolVar(&f.siteEvidence, "site-evidence", true, "read each of several pages in the light of the others")
	addOutputFlag(cmd, &f.output)
	return cmd
}

func (f *extractFlags) run(cmd *cobra.Command, paths []string) error {
	reader, err := f.reader()
	if err != nil {
		return err
	}
	if err := checkAddress(f.url); err != nil {
		return err
	}
	if err := f.checkOutput(paths); err != nil {
		return err
	}
	files := &saved.Set{Paths: paths, Input: cmd.InOrStdin(), Output: f.output}
	defer files.Close()
	page, err := files.Alone()
	if err != nil {
		return err
	}
	if base, isWeb := scope.Resolve("", f.url); isWeb {
		files.Base = base
	} else if page == nil && f.url != "" {
		return &schema.ArgError{Arg: "url", Problem: "must start with http:// or https:// to be the base of several pages"}
	}
	decoder := newPageDecoder(cmd, reader)
	defer decoder.close()
	if reader, err = teach(cmd, reader, f.examples, exampleSource{decoder, files}); err != nil {
		return err
	}
	if page == nil {
		return f.printRows(cmd, reader, decoder.shared, files.Pages(), files)
	}
	if exportFormat(f.output) != "" || endingOf(f.output) == ".jsonl" {
		page.URL = cmp.Or(f.address(), page.URL, paths[0])
		page.FinalURL = page.URL
		return f.printRows(cmd, reader, decoder.shared, func(yield func(*kept.Page, error) bool) { yield(page, nil) }, files)
	}
	return f.printPage(cmd, reader, decoder, page)
}

// printPage prints the envelope or the content of a page that came alone.
func (f *extractFlags) printPage(cmd *cobra.Command, reader *schema.Reader, decoder pageDecoder, page *kept.Page) error {
	decoded, err := decoder.decode(cmd, page, f.url)
	if err != nil {
		return err
	}
	out, err := decoded.read(reader)
	if err != nil {
		return err
	}
	if _, resolves := decoded.doc.Resolve("/"); !resolves && reader.WantsAbsoluteURLs() && len(out.Envelope.Missing) > 0 {
		cmd.PrintErrln(relativeLinkWarning)
	}
	if len(reader.Others()) > 0 {
		encoded, err := withFormats(cmd, reader, decoded, out)
		if err != nil {
			return err
		}
		out.Text = string(encoded)
	}
	return deliver(cmd, f.output, []byte(strings.TrimSuffix(out.Text, "\n")+"\n"))
}

// address is --url as a crawl spells it, or empty.
func (f *extractFlags) address() string {
	if u, isWeb := scope.Resolve("", f.url); isWeb {
		return u.String()
	}
	return f.url
}

// checkOutput keeps -o from erasing one of the files that are to be read.
func (f *extractFlags) checkOutput(paths []string) error {
	output, err := os.Stat(f.output)
	if err != nil || !output.Mode().IsRegular() {
		return nil
	}
	for _, path := range append([]string{f.schema, f.fields, f.examples}, paths...) {
		if input, err := os.Stat(path); err == nil && os.SameFile(input, output) {
			return fmt.Errorf("-o: %s is also one of the files to read: name another", f.output)
		}
	}
	return nil
}

func (f *extractFlags) reader() (reader *schema.Reader, err error) {
	o := f.options
	o.MainOnly, o.MinConfidence, o.LinkTargets = &f.mainOnly, &f.minConfidence, &f.linkTargets
	if o.Schema, err = readSavedJSON("--schema", f.schema); err != nil {
		return nil, err
	}
	if o.Fields, err = readSavedJSON("--fields", f.fields); err != nil {
		return nil, err
	}
	formats, err := schema.ParseFormats(f.formats, schema.OtherFormats())
	if err != nil {
		return nil, &schema.ArgError{Arg: "formats", Problem: err.Error()}
	}
	if reader, err = schema.Compile(o); err != nil {
		return nil, err
	}
	if f.layout, err = query.LayoutOf(o, formats, ""); err == nil && isFolder(f.output) && export.CheckMarkdown(f.layout) != nil {
		formats = append(formats, schema.FormatMarkdown)
		f.layout.Formats = formats
	}
	return reader.With(formats), err
}

func checkAddress(address string) error {
	if _, err := whatwg.Parse(address); address != "" && err != nil {
		return &schema.ArgError{Arg: "url", Problem: fmt.Sprintf("%q is not an absolute URL, such as https://example.com/page", address)}
	}
	return nil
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
