package dom

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/width"
)

var urlBreaks = strings.NewReplacer("\t", "", "\n", "", "\r", "")

// withEncodedQuery percent-encodes ref's query in the named encoding. A character that the encoding lacks becomes an
// escaped HTML reference (URL standard, "percent-encode after encoding").
func withEncodedQuery(ref string, name string) string {
	ref = urlBreaks.Replace(strings.TrimRightFunc(ref, func(r rune) bool { return r <= ' ' }))
	end := strings.IndexByte(ref+"#", '#')
	start := strings.IndexByte(ref[:end], '?') + 1
	if start == 0 || strings.HasPrefix(name, "utf-") || name == "replacement" { // these all use UTF-8
		return ref
	}
	encoder := encodingNamed(name).NewEncoder()
	out := []byte(ref[:start])
	// Runs are encoded whole, as ISO-2022-JP switches modes within one.
	appendRun := func(run string) {
		encoded, _ := encoder.String(run) // each of its characters was tried
		for _, b := range []byte(encoded) {
			if b <= ' ' || b > '~' || b == '#' {
				out = fmt.Appendf(out, "%%%02X", b)
			} else {
				out = append(out, b)
			}
		}
	}
	query, runStart := strings.ToValidUTF8(ref[start:end], "\ufffd"), 0
	if name == "iso-2022-jp" {
		query = strings.Map(widenKatakana, query)
	}
	for i, char := range query {
		if !canEncode(encoder, name, char) {
			appendRun(query[runStart:i])
			out = fmt.Appendf(out, "%%26%%23%d%%3B", char)
			runStart = i + utf8.RuneLen(char)
		}
	}
	appendRun(query[runStart:])
	return string(out) + ref[end:]
}

// canEncode is false also for the extensions of EUC-JP and Big5, which the Encoding standard reads but does not write.
func canEncode(encoder *encoding.Encoder, name string, char rune) bool {
	if char < utf8.RuneSelf {
		return true
	}
	encoded, err := encoder.String(string(char))
	return err == nil && (name != "euc-jp" || encoded[0] != 0x8f) && (name != "big5" || encoded[0] >= 0xa1)
}

// widenKatakana replaces half-width katakana, which the standard's ISO-2022-JP does not write.
func widenKatakana(char rune) rune {
	switch {
	case char == 'ﾞ':
		return '゛'
	case char == 'ﾟ':
		return '゜'
	case '｡' <= char && char <= 'ﾝ':
		return width.LookupRune(char).Wide()
	}
	return char
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
