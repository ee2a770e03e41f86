package listing

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A cut is a part of an entry such as "name (type): gloss", or of a signature such as "type callee(arguments)". Either
// may follow its sort, as in "Function: f (x)".
type cut int

const (
	uncut cut = iota
	term
	typed
	gloss
	sort
	callee
)

// An entry is a text by its cuts.
type entry [callee + 1]string

// withCuts adds a column for each cut that most entries of a column have. An entry opens its record or is a heading.
func (p *Page) withCuts(l *records.List, columns []*column, wantsCalls bool) []*column {
	var cell *column // of a table, before this one
	for _, c := range columns {
		if c.Kind != records.Text || c.Label != "" {
			continue
		}
		first := c.sample[0]
		record := l.Records[first.Record]
		opens, closes := first.From == record.Box().From, !record.Holds(first.To)
		if c.Whole || c.Role == records.Term || c.Heading || opens && c.share(p.holdsHeading) <= half {
			isCalled := (wantsCalls && c.mostly(isCall) || (c.Role == records.Term || c.Heading) && c.mostly(isDeclaration) && c.share(p.isGlued) == 0) && (!c.Mixed || c.Role == records.Term)
			if isCalled && c.Whole && cell != nil && cell.Header == "" && cell.bytes < c.bytes {
				cell.classes = append(cell.classes, "return type", "type")
			}
			if isCalled || !c.Whole || opens {
				columns = append(columns, p.cutsOf(c, len(l.Records), isCalled, closes)...)
			}
		}
		if c.Whole {
			cell = c
		}
	}
	return columns
}

// holdsHeading reports whether a heading begins in a cell. That is then the entry's term, and no mark in its text is.
func (p *Page) holdsHeading(cell records.Cell) bool {
	section := p.SectionAt(cell.To - 1)
	return section != nil && section.Level < outline.Minor && cell.Holds(section.Head.From)
}

func (p *Page) cutsOf(source *column, length int, isCalled, closes bool) (columns []*column) {
	split := func(cell records.Cell) entry { return p.splitEntry(cell, isCalled, closes) }
	tailed := source.share(func(cell records.Cell) bool { e := split(cell); return e[typed]+e[gloss] != "" })
	if tailed < half && !isCalled {
		return nil
	}
	var cells [len(entry{})][]records.Cell
	for _, cell := range source.Cells {
		for part, text := range split(cell) {
			if cell.Value = text; text != "" {
				cells[part] = append(cells[part], cell)
			}
		}
	}
	for part := callee; part > uncut; part-- {
		traits := *source.Column
		if part == typed || part == gloss || part == sort {
			traits = records.Column{}
		}
		if traits.Cells, traits.Parted, traits.Mixed, traits.Split = cells[part], false, false, false; traits.Cells == nil {
			continue
		}
		c := newColumn(&traits, source.place, length)
		c.cut, c.source, c.stands = part, source, part == gloss && closes
		if part == term && source.share(p.isGlued) > half {
			c.stands = true
		} else if part == term && !isCalled && !source.Linked && len(columns) > 0 {
			c.stands = source.Role == records.Term && tailed == weigh.Whole && len(source.Cells) > 1 && !source.Whole ||
				columns[0].stands && columns[0].mostly(func(text string) bool { return endsSentence(text) || unicode.IsLower([]rune(text)[0]) })
		}
		columns = append(columns, c)
	}
	return columns
}

// maxTermBytes bounds the term of an entry, with its arguments or type.
const maxTermBytes = 160

// splitEntry cuts a cell at its first dash or colon outside brackets, or where words follow the element that opens it.
// Unless the cell closes its record, a gloss of a word or two is a type too.
func (p *Page) splitEntry(cell records.Cell, isCalled, closes bool) (e entry) {
	text, lead := outline.WithoutAnchor(cell.Value), 0
	for b := p.Runs[cell.From].Box; b != nil && b.From == cell.From && b.To < cell.To && p.Size(b.From, b.To) < maxTermBytes; b = b.Parent {
		if next := p.Runs[b.To].Box; next.Contains(b) || next.Tag() != atom.Time {
			lead = len(p.Text(b.From, b.To))
		}
	}
	line := len(p.Text(cell.From, min(cell.To, p.LineEnd(cell.From))))
	if kind, rest := cutSort(text); kind != "" && isCalled {
		e[sort], line, lead, text = kind, line-len(text)+len(rest), 0, rest
	}
	if lead > 0 && lead < len(text) && !isCalled && p.isGlued(cell) {
		e[term], e[typed] = text[:lead], text[lead:]
		return e
	}
	e[term] = text[:min(line, len(text))]
	for i, depth := 1, 0; i <= min(line, maxTermBytes, len(text)-2) && e[gloss] == ""; i++ {
		depth += strings.Count("([{", text[i-1:i]) - strings.Count(")]}", text[i-1:i])
		if depth > 0 {
			continue
		}
		if i == lead && text[i] == ' ' && text[i+1] == '(' {
			lead = i + strings.IndexByte(text[i:], ')') + 1
		}
		for _, mark := range []string{" — ", "—", " – ", " -- ", " - ", " : ", ": ", when(i == lead && i < line && closes && !isCalled && opensWithLetter(text[i+1:]), " ")} {
			if rest, ok := strings.CutPrefix(text[i:], mark); ok && mark != "" && e[gloss] == "" {
				e[term], e[gloss] = text[:i], rest
			}
		}
	}
	if isCalled {
		if e[callee], e[typed] = splitCall(e[term]); e[callee] == "" && e[sort] != "" {
			e[callee] = e[term]
		}
	} else if name, aside, ok := strings.Cut(e[term], " ("); ok && strings.HasSuffix(aside, ")") {
		e[term], e[typed] = name, aside[:len(aside)-1]
	}
	if e[typed] == "" && !closes && len(e[gloss]) < shortBytes {
		e[typed] = e[gloss]
	}
	return e
}

// isGlued reports whether a term is a bold name and one more element, with no space between. A style sheet parts them.
func (p *Page) isGlued(cell records.Cell) bool {
	name := p.Runs[cell.From].Box.Within(1, atom.B, atom.Strong)
	return name != nil && name.Parent.Tag() == atom.Dt && name.Next != nil && name.Next.Span == outline.Span{From: name.To, To: cell.To} &&
		!name.Next.Empty() && !p.Runs[name.To].Spaced && !strings.ContainsAny(p.Runs[name.To].Text[:1], "=:,") && (p.Runs[name.To].Text[0] != '(' || !strings.HasSuffix(cell.Value, ")"))
}

// cutSort parts "Built-in Function: f (x)". Any other text has no sort.
func cutSort(text string) (kind, rest string) {
	kind, rest, ok := strings.Cut(text, ": ")
	if ok && len(kind) < shortBytes && !strings.Contains(kind, "(") && vocab.Words("sort-of-entry")[lastWord(vocab.Key(kind))] {
		return kind, rest
	}
	return "", text
}

// sortOf returns the key of the sort that opens an entry, or "".
func sortOf(text string) string {
	kind, _ := cutSort(text)
	return vocab.Key(kind)
}

// isDeclaration recognises an entry that can only be code, whatever its list is called.
func isDeclaration(text string) bool {
	name, _ := splitCall(text)
	return sortOf(text) != "" || name != "" && strings.Contains(text, name+"(") && !strings.Contains(text, "(s)")
}

func opensWithLetter(text string) bool { return strings.IndexFunc(text, unicode.IsLetter) == 0 }

var callPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:func \([^()]*\) )?(.*?)(operator ?(?:\(\)|[^\w\s(]+)|[\pL_~$][\w.:!?$-]*)(?:<[^(]*>|\[[^(]*\])? ?\(.*\)(?:.*?(?:->|→) ?(.+)|.{0,80})$`)
})

func isCall(text string) bool {
	name, _ := splitCall(text)
	return name != ""
}

// splitCall returns the name in a signature, and the type of its result. Both are empty for any other text.
func splitCall(text string) (name, result string) {
	const maxWords = 8 // before the name
	open := strings.IndexByte(text, '(')
	if open < 1 || len(text) > 2*lineBytes || strings.Count(text[:open], " ") > maxWords || strings.HasSuffix(text, ".") {
		return "", ""
	}
	m := callPattern().FindStringSubmatch(text)
	if m == nil {
		return "", ""
	}
	if result = m[3]; result == "" && !vocab.Words("declaring")[lastWord(vocab.Key(m[1]))] {
		result = strings.TrimSpace(m[1][strings.LastIndex(" "+m[1], ": ")+1:])
	}
	return m[2], result
}
