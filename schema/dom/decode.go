package dom

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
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

// htmlEncoding follows the HTML standard's sniffing. The library reads only the first 1,024 bytes. When those are
// inconclusive, this checks the rest of the page, as a browser does.
func htmlEncoding(body []byte, contentType string) encoding.Encoding {
	const escape = 0x1b // ISO-2022-JP, which is also valid UTF-8, switches modes with this byte
	enc, name, _ := charset.DetermineEncoding(body, wellFormed(contentType))
	undeclared := enc == charmap.Windows1252 // a declared Windows-1252 is wrapped, so it compares unequal
	if declared := xmlEncoding(body); undeclared && declared != nil {
		return declared
	}
	switch {
	case name == "utf-8", undeclared && utf8.Valid(body) && bytes.IndexByte(body, escape) < 0:
		return unicode.UTF8
	case undeclared:
		return lateEncoding(body)
	}
	return enc
}

// lateEncoding honours a meta element anywhere in the page.
func lateEncoding(body []byte) encoding.Encoding {
	tokens := html.NewTokenizer(bytes.NewReader(body))
	for tokens.Next() != html.ErrorToken {
		if tag := tokens.Raw(); len(tag) > len("<meta") && bytes.EqualFold(tag[:len("<meta")], []byte("<meta")) {
			if enc, _, _ := charset.DetermineEncoding(tag, ""); enc != charmap.Windows1252 && enc != encoding.Nop {
				return enc
			}
		}
	}
	if utf8.Valid(body) {
		return unicode.UTF8
	}
	return charmap.Windows1252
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
