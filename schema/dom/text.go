package dom

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Text returns the visible text in n on one line: whitespace is collapsed, and a space stands
// between blocks. n itself is read even if it is hidden. n may be nil.
func Text(n *html.Node) string {
	text, _ := ShortText(n, math.MaxInt)
	return text
}

// ShortText is like Text, but returns false as soon as the text passes limit bytes. Calling it on every element
// therefore does not read the page many times over.
func ShortText(n *html.Node, limit int) (string, bool) {
	if n == nil {
		return "", true
	}
	if c := n.FirstChild; c != nil && c == n.LastChild && c.Type == html.TextNode && len(c.Data) <= limit {
		return Collapse(c.Data), true
	}
	l := line{limit: limit}
	if !l.read(n) {
		return "", false
	}
	return l.text.String(), true
}

// RawText returns all the text below n exactly as written, such as a script's source.
func RawText(n *html.Node) string {
	if c := n.FirstChild; c != nil && c == n.LastChild && c.Type == html.TextNode {
		return c.Data
	}
	var text strings.Builder
	for c := n; c != nil; c = Next(c, n) {
		if c.Type == html.TextNode {
			text.WriteString(c.Data)
		}
	}
	return text.String()
}

// Collapse trims s and turns each run of whitespace, no-break spaces included, into one space.
// It drops soft hyphens and zero-width spaces.
func Collapse(s string) string {
	s = strings.TrimSpace(s)
	if isCollapsed(s) {
		return s
	}
	l := line{limit: math.MaxInt}
	l.text.Grow(len(s))
	l.write(s)
	return l.text.String()
}

// IsInvisible reports whether r only hints at where a line may break.
func IsInvisible(r rune) bool { return r == '\u00ad' || r == '\u200b' || r == '\ufeff' }

func isCollapsed(s string) bool {
	for _, r := range s {
		if r < ' ' || r >= utf8.RuneSelf && (unicode.IsSpace(r) || IsInvisible(r)) {
			return false
		}
	}
	return !strings.Contains(s, "  ")
}

// line gathers collapsed text.
type line struct {
	text  strings.Builder
	gap   bool // a space is due before the next character
	limit int
}

func (l *line) read(n *html.Node) bool {
	if n.Type == html.TextNode {
		if raised, ok := Raised(l.text.String(), n, l.gap || n.Data != strings.TrimLeft(n.Data, " \n\t")); ok {
			l.gap = false
			return l.write(raised + n.Data[len(strings.TrimRightFunc(n.Data, unicode.IsSpace)):])
		}
		return l.write(Spelling(n))
	}
	apart := IsBlock(n) || n.DataAtom == atom.Br
	l.gap = l.gap || apart
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if !Hidden(c) && !l.read(c) {
			return false
		}
	}
	l.gap = l.gap || apart
	return true
}

func (l *line) write(s string) bool {
	for len(s) > 0 && l.text.Len() <= l.limit {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case unicode.IsSpace(r):
			l.gap = true
		case !IsInvisible(r):
			if l.gap && l.text.Len() > 0 {
				l.text.WriteByte(' ')
			}
			l.gap = false
			l.text.WriteRune(r)
			plain := size // the rest of an ASCII word is copied at once
			for size < len(s) && size-plain <= l.limit && ' ' < s[size] && s[size] <= '~' {
				size++
			}
			l.text.WriteString(s[plain:size])
		}
		s = s[size:]
	}
	return l.text.Len() <= l.limit
}
