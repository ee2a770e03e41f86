package numfmt

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxCode is the longest code, in bytes, that is followed. Excel allows 255 characters.
const maxCode = 512

type kind uint8

const (
	literal      kind = iota
	digit             // 0, # or ?
	point             // .
	comma             // groups thousands, or divides by a thousand
	percent           // %
	exponent          // E+ or E-
	slash             // of a fraction
	generalPlace      // General
	textPlace         // @
	datePart          // a run of y, m, d, h or s; "n" stands for an m that means minutes
	elapsed           // [h], [m] or [s]
	halfDay           // AM/PM or A/P
)

type token struct {
	kind kind
	text string
}

// section is the part of a code between semicolons.
type section struct {
	tokens    []token
	condition condition
	dated     bool
	iso       bool // a date in a form that is not followed, such as by Japanese era
}

type condition struct {
	relation string
	bound    float64
}

func (c condition) holds(value float64) bool {
	return value < c.bound && strings.Contains(c.relation, "<") ||
		value > c.bound && strings.Contains(c.relation, ">") ||
		value == c.bound && strings.Contains(c.relation, "=")
}

func (s *section) has(k kind) bool { return indexOf(s.tokens, k) < len(s.tokens) }

// indexOf returns the index of the first token of a kind, or the number of tokens.
func indexOf(tokens []token, k kind) int {
	if i := slices.IndexFunc(tokens, func(t token) bool { return t.kind == k }); i >= 0 {
		return i
	}
	return len(tokens)
}

var (
	// lexeme matches the start of any code.
	lexeme        = regexp.MustCompile(`(?is)^(?:"[^"]*"?|\[[^\]]*\]?|[\\_*].|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|a{3,}|.)`)
	conditionCode = regexp.MustCompile(`^(<>|<=|>=|<|>|=)\s*(.+)$`)
	signs         = map[string]kind{
		"0": digit, "#": digit, "?": digit, ".": point, ",": comma, "%": percent, "/": slash, "@": textPlace,
		"e+": exponent, "e-": exponent, "general": generalPlace, "am/pm": halfDay, "a/p": halfDay,
	}
)

// Parse reads a code. One that is empty or overlong is General.
func Parse(code string) Format {
	if code == "" || len(code) > maxCode || strings.EqualFold(code, "General") {
		return Format{}
	}
	sections := []section{{}}
	for code != "" {
		next := lexeme.FindString(code)
		if code = code[len(next):]; next == ";" {
			sections = append(sections, section{})
		} else {
			sections[len(sections)-1].add(next)
		}
	}
	for i := range sections {
		sections[i].findMinutes()
	}
	return Format{sections}
}

func (s *section) add(text string) {
	t := token{literal, text}
	lower := strings.ToLower(text)
	first, _ := utf8.DecodeRuneInString(lower)
	switch k, isSign := signs[lower]; {
	case isSign:
		t.kind = k
	case first == '"':
		t.text = strings.Trim(text, `"`)
	case first == '\\':
		t.text = text[1:]
	case first == '_', first == '*': // padding
		return
	case first == '[':
		t = s.bracketed(strings.Trim(text, "[]"))
	case strings.ContainsRune("ymdhs", first):
		t = token{datePart, lower}
	case strings.HasPrefix(lower, "aaa"): // the weekday in East Asian codes
		t = token{datePart, strings.Repeat("d", len(lower))}
	case text == "e", text == "g", text == "b": // eras and the Buddhist year
		s.iso = true
	}
	s.dated = s.dated || t.kind == datePart || t.kind == elapsed
	s.tokens = append(s.tokens, t)
}

// bracketed reads a currency, an elapsed time or a condition. Colours and locales give an empty literal.
func (s *section) bracketed(text string) token {
	if currency, ok := strings.CutPrefix(text, "$"); ok {
		currency, _, _ = strings.Cut(currency, "-")
		return token{literal, currency}
	}
	if lower := strings.ToLower(text); lower != "" && strings.Contains("hms", lower[:1]) && strings.Trim(lower, lower[:1]) == "" {
		return token{elapsed, lower}
	}
	if match := conditionCode.FindStringSubmatch(text); match != nil {
		bound, _ := strconv.ParseFloat(match[2], 64)
		s.condition = condition{match[1], bound}
	}
	return token{}
}

// findMinutes marks each m that follows hours or is beside seconds.
func (s *section) findMinutes() {
	var parts []*token
	for i, t := range s.tokens {
		if t.kind == datePart || t.kind == elapsed {
			parts = append(parts, &s.tokens[i])
		}
	}
	for i, t := range parts {
		inTime := i > 0 && (parts[i-1].text[0] == 'h' || parts[i-1].text[0] == 's' && i == 1) || i+1 < len(parts) && parts[i+1].text[0] == 's'
		if t.kind == datePart && (t.text == "m" || t.text == "mm") && inTime {
			t.text = strings.Repeat("n", len(t.text))
		}
	}
}
