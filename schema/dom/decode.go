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
	enc, name, certain := charset.DetermineEncoding(body, contentType)
	if name == "utf-8" || !certain && utf8.Valid(body) {
		enc = unicode.UTF8
	}
	return decode(body, enc)
}

// htmlEncoding follows the HTML standard's sniffing. The library looks at the first 1,024 bytes
// alone; when those say nothing, a browser goes on to consider the rest of the page.
func htmlEncoding(body []byte, contentType string) encoding.Encoding {
	enc, name, _ := charset.DetermineEncoding(body, contentType)
	switch {
	case name == "utf-8", enc == charmap.Windows1252 && utf8.Valid(body):
		return unicode.UTF8
	case enc == charmap.Windows1252: // the library's default, as opposed to a declared encoding
		return lateEncoding(body)
	}
	return enc
}

// lateEncoding honours a meta element wherever it stands.
func lateEncoding(body []byte) encoding.Encoding {
	tokens := html.NewTokenizer(bytes.NewReader(body))
	for tokens.Next() != html.ErrorToken {
		if tag := tokens.Raw(); len(tag) > len("<meta") && bytes.EqualFold(tag[:len("<meta")], []byte("<meta")) {
			if enc, _, _ := charset.DetermineEncoding(tag, ""); enc != charmap.Windows1252 && enc != encoding.Nop {
				return enc
			}
		}
	}
	return charmap.Windows1252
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
