// Package sitemap reads sitemaps in every form that the protocol allows: XML
// URL sets and indexes, RSS and Atom feeds and plain lists, gzipped or not.
package sitemap

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/swarmtab/swarmtab/crawl/scope"
)

const (
	// MaxBytes is the protocol's bound on one unpacked file.
	MaxBytes = 50 << 20
	// MaxEntries is twice the protocol's bound on one file, which sites do overstep.
	MaxEntries = 100_000
	// maxNesting is far above the four levels that extensions of the format use.
	maxNesting = 32
	// declarationBytes is how far into a file its XML declaration is looked for.
	declarationBytes = 1024
)

// ErrTooLarge reports a file past MaxBytes, MaxEntries or any sane nesting.
var ErrTooLarge = fmt.Errorf("it is too large: a sitemap holds at most %d entries and %d MiB", MaxEntries, MaxBytes>>20)

var errCut = errors.New("it ends before its closing tag")

var declaredEncoding = regexp.MustCompile(`<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

// File is what one sitemap lists, in its order.
type File struct {
	Pages []string
	// Alternates are the pages in other languages. The protocol does not count them as entries.
	Alternates []string
	Sitemaps   []string
}

// Parse detects the format from the content, since names and content types are often wrong. A fault costs at most the
// entry that it is in. If anything was lost, an error comes back beside the entries that were read. A document that is
// not a sitemap, such as an HTML page, has no entries and no error.
func Parse(body []byte) (File, error) {
	text, unread := unpack(body)
	var found entries
	isXML, err := readXML(text, &found)
	if !isXML && !strings.HasPrefix(trim(text), "<") {
		if unread != nil { // the last line may be only the start of an address
			text = text[:strings.LastIndexAny(text, "\r\n")+1]
		}
		readList(text, &found)
	}
	return found.File, cmp.Or(unread, found.problem(), err)
}

// unpack returns as much of the file's text as can be read. Bytes that are not valid UTF-8 are left in it.
func unpack(body []byte) (string, error) {
	var source io.Reader = bytes.NewReader(body)
	if bytes.HasPrefix(body, []byte{0x1f, 0x8b}) {
		unpacked, err := gzip.NewReader(source)
		if err != nil {
			return "", err
		}
		source = unpacked
	}
	limited := &io.LimitedReader{R: source, N: MaxBytes + 1}
	var text strings.Builder
	_, err := io.Copy(&text, transform.NewReader(limited, xunicode.BOMOverride(transform.Nop)))
	if limited.N == 0 {
		err = ErrTooLarge
	}
	return decodeAsDeclared(text.String()), err
}

func decodeAsDeclared(text string) string {
	label := declaredEncoding.FindStringSubmatch(text[:min(len(text), declarationBytes)])
	if label == nil {
		return text
	}
	// A file whose declaration is legible here is not, or no longer, UTF-16.
	if enc, name := charset.Lookup(label[1]); enc != nil && !strings.HasPrefix(name, "utf-") && name != "replacement" {
		if decoded, err := enc.NewDecoder().String(text); err == nil {
			return decoded
		}
	}
	return text
}

func readList(text string, found *entries) {
	others := 0
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = trim(line)
		scheme, _, _ := strings.Cut(line, "://")
		if strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https") {
			found.add(&found.Pages, line)
		} else if strings.Contains(line, "/") && line[0] != '#' {
			others++
		}
	}
	if len(found.Pages) > 0 { // otherwise the text is not a list at all
		found.broken += others
	}
}

// entries collects a file's addresses, and counts what had to be left out.
type entries struct {
	File
	broken   int
	tooLarge bool
}

func (e *entries) add(list *[]string, location string) {
	// A URL parser ignores tabs and line breaks, so an address may be wrapped.
	isStray := func(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r' }
	switch location = trim(location); {
	case location == "":
	case list != &e.Alternates && len(e.Pages)+len(e.Sitemaps) == MaxEntries:
		e.tooLarge = true
	case len(location) > scope.MaxURLBytes || strings.ContainsFunc(location, isStray) || strings.Contains(location, "\ufffd"):
		e.broken++
	default:
		*list = append(*list, escapeStrayBytes(location))
	}
}

func (e *entries) problem() error {
	switch {
	case e.tooLarge:
		return ErrTooLarge
	case e.broken == 1:
		return errors.New("1 entry is broken, and was left out")
	case e.broken > 1:
		return fmt.Errorf("%d entries are broken, and were left out", e.broken)
	}
	return nil
}

func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' })
}

// escapeStrayBytes percent-encodes bytes that are not UTF-8, so that the site is asked for the very bytes that it
// listed. The result is a copy, which does not keep the whole file in memory.
func escapeStrayBytes(location string) string {
	escaped := make([]byte, 0, len(location))
	for location != "" {
		char, size := utf8.DecodeRuneInString(location)
		if char == utf8.RuneError {
			escaped = fmt.Appendf(escaped, "%%%02X", location[0])
		} else {
			escaped = append(escaped, location[:size]...)
		}
		location = location[size:]
	}
	return string(escaped)
}
