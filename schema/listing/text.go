package listing

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

func (p *Page) isDate(text string) bool {
	d, ok := value.FindDate(text, p.values.Locale)
	return ok && 2*(d.End-d.Start) > len(text)
}

// isCode recognises a short text that is largely figures, but neither a plain amount nor a date.
func (p *Page) isCode(text string) bool {
	digits := 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	return digits > 2 && 3*digits >= len(text) && len(text) < shortBytes && !p.isDate(text) && !records.IsFile(text) && !isAmount(text) &&
		len(value.Prices(text, p.values.Locale)) == 0
}

// isAmount recognises a decimal with its unit, such as "32.9 MB".
func isAmount(text string) bool {
	number, unit, _ := strings.Cut(text, " ")
	return strings.Trim(number, "0123456789.,") == "" && (strings.ContainsAny(number, ".,") || unit != "" && !strings.ContainsAny(unit, "0123456789("))
}

// isName reports whether text could name a record.
func (p *Page) isName(text string) bool {
	if !strings.ContainsFunc(text, unicode.IsLetter) || p.isDate(text) || records.IsFile(text) && !strings.Contains(text, " ") && value.HasDigit(text[:1]) {
		return false
	}
	if withoutBrackets(text) != text {
		return false // a remark
	}
	if len(text) > shortBytes {
		return true
	}
	prices, key := value.Prices(text, p.values.Locale), vocab.Key(text)
	return (len(prices) == 0 || 2*(prices[0].End-prices[0].Start) < len(text)) && !vocab.Words("action")[key] && !isLinkText(key)
}

// isLinkText recognises "Download" and "PDF, 3 MB", which say nothing of what is linked.
func isLinkText(key string) bool {
	return vocab.Words("link-text").Covers(key) ||
		vocab.Words("transfer").In(key) &&
			vocab.Words("link-text").Covers(strings.Join(slices.DeleteFunc(strings.Fields(key), value.HasDigit), " "))
}

// withoutByline drops the "by" before a name.
func withoutByline(text string) string {
	for words, end := 0, 0; words < 2; words++ {
		space := strings.IndexByte(text[end:], ' ')
		if space < 0 {
			break
		}
		if end += space + 1; vocab.Words("byline")[vocab.Key(text[:end])] {
			return text[end:]
		}
	}
	return text
}

// codeIn returns the code that text is, announces or opens with, or "".
func (p *Page) codeIn(w want, text string) string {
	if code := markedCode(w, text); code != "" {
		return code
	}
	if p.isCode(text) {
		return withoutBrackets(text)
	}
	if first, _, _ := strings.Cut(text, " "); p.isCode(first) && strings.Trim(first, "0123456789.,") != "" {
		return strings.TrimRight(first, ":;,.")
	}
	return ""
}

func withoutBrackets(text string) string {
	if len(text) > 2 && text[0] == '(' && strings.IndexByte(text, ')') == len(text)-1 {
		return text[1 : len(text)-1]
	}
	return text
}

// markedCode returns the code after a mark such as "No." or "#", which opens text or follows a comma or one of the want's words.
func markedCode(w want, text string) string {
	if len(text) > lineBytes || !value.HasDigit(text) {
		return ""
	}
	words := strings.Fields(strings.ReplaceAll(text, "#", "# "))
	for i := 0; i+1 < len(words); i++ {
		if (i == 0 || w.Field != nil && strings.HasSuffix(words[i-1], ",") || w.has(vocab.Key(words[i-1])) || w.Field == nil && i == 1) && value.HasDigit(words[i+1]) && vocab.Words("code-mark")[vocab.Key(words[i])] {
			return strings.TrimRight(words[i+1], ":;,.")
		}
	}
	return ""
}

// bareName drops a date in figures, or a dash, that stands before a name in running text, and the mark that leads on from it.
func (p *Page) bareName(text string) string {
	if first, rest, ok := strings.Cut(text, " "); ok && p.isDate(first) {
		text = rest
	}
	for _, mark := range []string{"- ", "– ", "— ", ": ", "| ", "· "} {
		text = strings.TrimPrefix(text, mark)
	}
	text = strings.TrimRight(text, " -–—:|·[(")
	return text
}

// unitOf returns the key of the words around the one figure in a short text, or "".
func unitOf(text string) string {
	if len(text) > shortBytes {
		return ""
	}
	all := strings.Fields(text)
	words := slices.DeleteFunc(slices.Clone(all), value.HasDigit)
	return when(len(words) == len(all)-1, vocab.Key(strings.Join(words, " ")))
}

// inFull returns a cell's text or, if that is cut off with an ellipsis, the title attribute that completes it.
func inFull(cell records.Cell) string {
	start := strings.TrimRight(cell.Value, ".… ")
	if !strings.HasSuffix(cell.Value, "...") && !strings.HasSuffix(cell.Value, "…") {
		return cell.Value
	}
	for _, n := range []*html.Node{cell.Box.Node, cell.Box.Node.Parent} {
		if title := dom.Collapse(dom.Attr(n, "title")); strings.HasPrefix(title, start) {
			return title
		}
	}
	return cell.Value
}

// withoutRemark drops what follows a linked name in brackets, as the site or the size of its target does.
func withoutRemark(text string, n *html.Node) string {
	if link := dom.Find(n, atom.A); link != nil {
		name := dom.Text(link)
		if remark, ok := strings.CutPrefix(text, name+" "); ok && withoutBrackets(remark) != remark && dom.NextElement(link) != nil {
			return name
		}
	}
	return text
}

func isPersonalName(text string) bool {
	words := strings.Fields(text)
	return len(words) <= 3 && !vocab.Known(vocab.Key(text)) && !slices.ContainsFunc(words, func(word string) bool {
		return !unicode.IsUpper([]rune(word)[0]) || value.HasDigit(word)
	})
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `"”’)`))
	return strings.ContainsRune(".!?:。", last)
}
