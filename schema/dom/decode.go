package dom

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// DecodeText decodes a body that is not HTML, by its byte-order mark or its header's charset.
func DecodeText(body []byte, contentType string) (string, error) {
	enc, name, certain := charset.DetermineEncoding(body, wellFormed(contentType))
	if name == "utf-8" || !certain && utf8.Valid(body) {
		enc = unicode.UTF8
	}
	return decode(body, enc)
}

// DecodeHTML decodes a page as a browser does.
func DecodeHTML(body []byte, contentType string) (string, error) {
	return decode(body, encodingNamed(htmlEncoding(body, contentType)))
}

// DecodeSaved decodes a file that a person saved, which must be UTF-8, or UTF-16 with a byte-order mark. Any other
// encoding could only be guessed. The error completes "the file ...", and quotes none of it.
func DecodeSaved(body []byte) (string, error) {
	enc, _, marked := charset.DetermineEncoding(body, "")
	switch {
	case bytes.HasPrefix(body, []byte("\xff\xfe\x00\x00")), !marked && bytes.IndexByte(body[:min(len(body), 2)], 0) >= 0:
		return "", errors.New("is not UTF-8: it looks like UTF-32, or UTF-16 without a byte-order mark; save it as UTF-8")
	case marked && !bytes.HasPrefix(body, []byte("\ufeff")):
		return decode(body, enc)
	}
	number := 0
	for line := range bytes.Lines(body) {
		if number++; !utf8.Valid(line) {
			return "", fmt.Errorf("is not UTF-8: line %d looks like Windows-1252 (ANSI) or another legacy encoding; save it as UTF-8", number)
		}
	}
	return decode(body, unicode.UTF8)
}

// htmlEncoding follows the HTML standard's sniffing, and returns the standard's name for the encoding. The library reads
// only the first 1,024 bytes. When those are inconclusive, this checks the rest of the page, as a browser does.
func htmlEncoding(body []byte, contentType string) string {
	const escape = 0x1b // ISO-2022-JP, which is also valid UTF-8, switches modes with this byte
	if name := earlyEncoding(body, contentType); name != "" {
		return name
	}
	if !utf8.Valid(body) {
		return cmp.Or(metaEncoding(body), "windows-1252")
	}
	if bytes.IndexByte(body, escape) >= 0 {
		return cmp.Or(metaEncoding(body), "utf-8")
	}
	return "utf-8"
}

// linkEncoding is the encoding in which a browser writes the queries of a page's links. It differs from htmlEncoding
// only for a page that is all ASCII, whose links can still hold character references.
func linkEncoding(body []byte, contentType string) string {
	if isASCII(string(body)) && !isXHTML(body, contentType) && !bytes.HasPrefix(body, []byte("<?xml")) {
		return cmp.Or(earlyEncoding(body, contentType), metaEncoding(body), "windows-1252")
	}
	return htmlEncoding(body, contentType)
}

// earlyEncoding is empty if neither the header nor the start of the page shows the encoding.
func earlyEncoding(body []byte, contentType string) string {
	enc, name, _ := charset.DetermineEncoding(body, wellFormed(contentType))
	if enc == charmap.Windows1252 { // a declared Windows-1252 is wrapped, so it compares unequal
		return xmlEncoding(body)
	}
	return name
}

// metaEncoding honours a meta element anywhere in the page. It is empty if there is none.
func metaEncoding(body []byte) string {
	tokens := html.NewTokenizer(bytes.NewReader(body))
	for tokens.Next() != html.ErrorToken {
		if tag := tokens.Raw(); len(tag) > len("<meta") && bytes.EqualFold(tag[:len("<meta")], []byte("<meta")) {
			if enc, name, _ := charset.DetermineEncoding(tag, ""); enc != charmap.Windows1252 && enc != encoding.Nop {
				return name
			}
		}
	}
	return ""
}

func encodingNamed(name string) encoding.Encoding {
	enc, _ := htmlindex.Get(name) // the name came from the same index
	return enc
}

// wellFormed reduces a Content-Type to its charset. A browser ignores faults elsewhere in the header, whereas the
// library would discard the whole header.
func wellFormed(contentType string) string {
	for parameter := range strings.SplitSeq(strings.ToLower(contentType), ";") {
		if strings.HasPrefix(strings.TrimSpace(parameter), "charset=") {
			return "text/plain;" + parameter
		}
	}
	return ""
}

func decode(body []byte, enc encoding.Encoding) (string, error) {
	if enc != unicode.UTF8 || !utf8.Valid(body) {
		var err error
		if body, err = enc.NewDecoder().Bytes(body); err != nil {
			return "", fmt.Errorf("decode the page: %w", err)
		}
	}
	return strings.TrimPrefix(string(body), "\ufeff"), nil
}
