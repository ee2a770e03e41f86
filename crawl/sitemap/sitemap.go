// Package sitemap reads sitemaps in every form that the protocol allows: XML
// URL sets and indexes, RSS and Atom feeds and plain lists, gzipped or not.
package sitemap

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxBytes is the protocol's bound on one unpacked file.
	MaxBytes = 50 << 20
	// MaxEntries is twice the protocol's bound on one file, which sites do overstep.
	MaxEntries = 100_000
	// maxNesting is far above the four levels that extensions of the format use.
	maxNesting = 32
)

// ErrTooLarge reports a file past MaxBytes, MaxEntries or any sane nesting.
var ErrTooLarge = fmt.Errorf("it is too large: a sitemap holds at most %d entries and %d MiB", MaxEntries, MaxBytes>>20)

// roots are the elements that a sitemap can start with.
var roots = []string{"urlset", "sitemapindex", "rss", "rdf", "feed"}

// File is what one sitemap lists, in its order.
type File struct {
	Pages    []string
	Sitemaps []string
}

// Parse detects the format from the content, since names and content types are often wrong. With an error it still
// returns the entries before the fault. A document that is not a sitemap, such as an HTML page, has no entries.
func Parse(body []byte) (File, error) {
	var source io.Reader = bytes.NewReader(body)
	if bytes.HasPrefix(body, []byte{0x1f, 0x8b}) {
		unpacked, err := gzip.NewReader(source)
		if err != nil {
			return File{}, err
		}
		source = unpacked
	}
	limited := &io.LimitedReader{R: source, N: MaxBytes + 1}
	text := bufio.NewReader(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	start, _ := text.Peek(text.Size())

	var file File
	read := file.readList
	if bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) {
		read = file.readXML
	}
	err := read(text)
	if limited.N == 0 {
		err = ErrTooLarge
	}
	return file, err
}

func (f *File) add(list *[]string, location string) error {
	if len(f.Pages)+len(f.Sitemaps) == MaxEntries {
		return ErrTooLarge
	}
	if location = strings.TrimSpace(location); location != "" {
		*list = append(*list, location)
	}
	return nil
}

func (f *File) readList(text io.Reader) error {
	lines := bufio.NewScanner(text)
	for lines.Scan() {
		for field := range strings.SplitSeq(lines.Text(), "\r") {
			scheme, _, _ := strings.Cut(strings.TrimSpace(field), "://")
			if !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https") {
				continue
			}
			if err := f.add(&f.Pages, field); err != nil {
				return err
			}
		}
	}
	return lines.Err()
}

func (f *File) readXML(text io.Reader) error {
	decoder := xml.NewDecoder(text)
	decoder.Strict = false // bare ampersands are common
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return input, nil // already decoded according to its BOM
		}
		return charset.NewReaderLabel(label, input)
	}
	var (
		open    []string
		content []byte
	)
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			open, content = append(open, strings.ToLower(token.Name.Local)), content[:0]
			if !slices.Contains(roots, open[0]) {
				return nil
			}
			err = f.startElement(open, token)
		case xml.CharData:
			content = append(content, token...)
		case xml.EndElement:
			err = f.endElement(open, string(content))
			open = open[:len(open)-1]
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (f *File) startElement(open []string, element xml.StartElement) error {
	if len(open) > maxNesting {
		return ErrTooLarge
	}
	if !within(open, "entry", "link") {
		return nil
	}
	href := ""
	for _, attr := range element.Attr {
		if attr.Name.Local == "rel" && attr.Value != "alternate" {
			return nil
		}
		if attr.Name.Local == "href" {
			href = attr.Value
		}
	}
	return f.add(&f.Pages, href)
}

func (f *File) endElement(open []string, content string) error {
	switch {
	case within(open, "url", "loc"), within(open, "item", "link"):
		return f.add(&f.Pages, content)
	case within(open, "sitemap", "loc"):
		return f.add(&f.Sitemaps, content)
	}
	return nil
}

func within(open []string, parent, name string) bool {
	n := len(open)
	return n >= 2 && open[n-2] == parent && open[n-1] == name
}
