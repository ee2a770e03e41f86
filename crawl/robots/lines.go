package robots

import (
	"bytes"
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/schema/dom"
)

type key int

const (
	unknownKey key = iota
	userAgentKey
	allowKey
	disallowKey
	crawlDelayKey
	sitemapKey
)

// keys has the ways to write each key. The misspellings and the extra letters are those that Google accepts.
var keys = map[key]*regexp.Regexp{
	userAgentKey:  keyPattern(`user[-_ ]?agent`),
	allowKey:      keyPattern(`allow`),
	disallowKey:   keyPattern(`diss?all?ow|diasllow|disallaw`),
	crawlDelayKey: keyPattern(`crawl[-_ ]?delay`),
	sitemapKey:    keyPattern(`site[-_ ]?map`),
}

func keyPattern(names string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:` + names + `)[a-z]*$`)
}

// Decode gives a file's text for Parse. The file must be UTF-8, and servers often label it wrongly, so contentType
// counts only for a line that is not. A rule on such a line is kept both decoded and as its own bytes, since the site's
// links may use either.
func Decode(body []byte, contentType string) string {
	if bytes.IndexByte(body[:min(len(body), 4)], 0) >= 0 {
		if utf16, err := dom.DecodeText(body, contentType); err == nil {
			return utf16
		}
	}
	if utf8.Valid(body) {
		return string(body)
	}
	var text strings.Builder
	for line := range lines(string(body)) {
		line, _, _ = strings.Cut(line, "#")
		if !utf8.ValidString(line) {
			if key, _ := splitLine(line); key == allowKey || key == disallowKey {
				text.WriteString(line + "\n")
			}
			line, _ = dom.DecodeText([]byte(line), contentType) // a line that cannot be decoded is ignored
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

// lines yields the whole lines within MaxBytes, after a byte-order mark or any part of one.
func lines(text string) iter.Seq[string] {
	if len(text) > MaxBytes {
		text = text[:strings.LastIndexAny(text[:MaxBytes], "\r\n")+1]
	}
	for text != "" && strings.IndexByte("\ufeff", text[0]) >= 0 {
		text = text[1:]
	}
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

// splitLine accepts a line without its colon if it has exactly two words.
func splitLine(line string) (key, string) {
	line, _, _ = strings.Cut(line, "#")
	if name, value, found := strings.Cut(line, ":"); found {
		if key := keyOf(name); key != unknownKey {
			return key, strings.TrimSpace(value)
		}
	}
	if words := strings.Fields(line); len(words) == 2 {
		return keyOf(words[0]), words[1]
	}
	return unknownKey, ""
}

func keyOf(name string) key {
	for key, pattern := range keys {
		if pattern.MatchString(strings.TrimSpace(name)) {
			return key
		}
	}
	return unknownKey
}
