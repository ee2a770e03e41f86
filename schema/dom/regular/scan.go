package regular

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const whitespace = " \t\n\f\r"

// maxAttributes bounds one tag's attributes, which are compared with each other.
const maxAttributes = 100

// scanner cuts the source into tokens. Its methods that return a bool return false to decline the page.
type scanner struct {
	rest string

	kind        html.TokenType
	data        string // the text, or the tag's name in lower case
	tag         atom.Atom
	attrs       []html.Attribute
	selfClosing bool

	spareAttrs []html.Attribute
}

func (s *scanner) scan() bool {
	s.tag, s.attrs = 0, nil
	switch src := s.rest; {
	case !opensMarkup(src):
		s.scanText()
		return true
	case src[1] == '/':
		s.kind, s.rest = html.EndTagToken, src[len("</"):]
		return s.rest != "" && isLetter(s.rest[0]) && s.scanTag()
	case isLetter(src[1]):
		s.kind, s.rest = html.StartTagToken, src[len("<"):]
		return s.scanTag()
	}
	return s.scanDeclaration()
}

func opensMarkup(src string) bool {
	return len(src) > 1 && src[0] == '<' && (isLetter(src[1]) || src[1] == '/' || src[1] == '!' || src[1] == '?')
}

func (s *scanner) scanText() {
	end := 0
	for end < len(s.rest) && !opensMarkup(s.rest[end:]) {
		next := strings.IndexByte(s.rest[end+1:], '<')
		if next < 0 {
			next = len(s.rest) - end - 1
		}
		end += 1 + next
	}
	s.kind, s.data, s.rest = html.TextToken, unescape(s.rest[:end]), s.rest[end:]
}

// scanDeclaration reads a comment, a doctype, or one of the things that HTML takes for a comment.
func (s *scanner) scanDeclaration() bool {
	src, closed := s.rest, false
	s.kind = html.CommentToken
	switch {
	case strings.HasPrefix(src, "<!--"):
		s.data, s.rest, closed = strings.Cut(src[len("<!--"):], "-->")
		closed = closed && !strings.HasPrefix(src, "<!-->") && !strings.HasPrefix(src, "<!--->") && !strings.Contains(s.data, "--!>")
	case hasPrefixFold(src, "<!doctype"):
		_, s.rest, closed = strings.Cut(src, ">")
		s.kind, s.data = html.DoctypeToken, src[:len(src)-len(s.rest)]
		return closed
	case strings.HasPrefix(src, "<?"), strings.HasPrefix(src, "<!["):
		s.data, s.rest, closed = strings.Cut(strings.TrimPrefix(src[len("<"):], "!"), ">")
	}
	s.data = unescape(s.data)
	return closed
}

func (s *scanner) scanTag() bool {
	s.data = s.scanName('>')
	s.tag = atom.Lookup([]byte(s.data))
	if len(s.spareAttrs) < maxAttributes/4 {
		s.spareAttrs = make([]html.Attribute, blockSize)
	}
	attrs := s.spareAttrs[:0]
	for s.selfClosing = false; ; {
		s.skipSpace()
		switch {
		case s.rest == "", s.rest[0] == '=', len(attrs) == maxAttributes:
			return false
		case s.rest[0] == '>':
			if s.rest = s.rest[1:]; len(attrs) > 0 {
				s.attrs = attrs[:len(attrs):len(attrs)]
				s.spareAttrs = s.spareAttrs[min(len(attrs), len(s.spareAttrs)):]
			}
			return true
		case s.rest[0] == '/':
			s.rest = s.rest[1:]
			s.selfClosing = strings.HasPrefix(s.rest, ">")
		default:
			key := s.scanName('=')
			value := s.scanValue()
			if !hasKey(attrs, key) {
				attrs = append(attrs, html.Attribute{Key: key, Val: unescapeAttribute(value)})
			} else if strings.HasSuffix(value, "/") {
				return false // the library reads this slash, in an ignored value, as closing the tag
			}
		}
	}
}

func hasKey(attrs []html.Attribute, key string) bool {
	for i := range attrs {
		if attrs[i].Key == key {
			return true
		}
	}
	return false
}

// scanName reads a tag's or an attribute's name, which also ends at stop.
func (s *scanner) scanName(stop byte) string {
	src, end, isLower := s.rest, 0, true
	for ; end < len(src); end++ {
		c := src[end]
		if c >= 'a' {
			continue
		}
		if c == stop || c == '>' || c == '/' || isSpace(c) {
			break
		}
		isLower = isLower && !isLetter(c)
	}
	if s.rest = src[end:]; isLower {
		return src[:end]
	}
	return lower(src[:end])
}

// scanValue reads what follows an attribute's name. An unclosed quote consumes the rest of the source.
func (s *scanner) scanValue() (value string) {
	if s.skipSpace(); s.rest == "" || s.rest[0] != '=' {
		return ""
	}
	s.rest = s.rest[1:]
	s.skipSpace()
	src, end := s.rest, 0
	if src != "" && (src[0] == '"' || src[0] == '\'') {
		value, s.rest, _ = strings.Cut(src[1:], src[:1])
		return value
	}
	for end < len(src) && src[end] != '>' && !isSpace(src[end]) {
		end++
	}
	s.rest = src[end:]
	return src[:end]
}

// scanRawText reads the content and the end tag of the script, style or the like that just opened.
func (s *scanner) scanRawText() (string, bool) {
	src, tag, end := s.rest, s.tag, 0
	for {
		next := strings.Index(src[end:], "</")
		if next < 0 {
			return "", false
		}
		end += next + len("</")
		if after := end + len(s.data); after < len(src) && hasPrefixFold(src[end:], s.data) &&
			(src[after] == '>' || src[after] == '/' || isSpace(src[after])) {
			break
		}
	}
	text := src[:end-len("</")]
	switch tag {
	case atom.Title, atom.Textarea:
		text = unescape(text)
	case atom.Script: // in a comment, a script may hold another's tags
		if _, comment, ok := strings.Cut(text, "<!--"); ok && strings.Contains(lower(comment), "<script") {
			return "", false
		}
	}
	s.rest = src[end:]
	return text, s.scanTag()
}

func (s *scanner) skipSpace() {
	for s.rest != "" && isSpace(s.rest[0]) {
		s.rest = s.rest[1:]
	}
}
