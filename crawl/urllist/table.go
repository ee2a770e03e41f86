package urllist

import (
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office"
)

const (
	// separators are in the order in which they win a tie: the rarer in values, the earlier.
	separators = "\t;|,"
	// noSeparator leaves each line one cell. Text does not hold this control character.
	noSeparator = '\x1f'
	// sampleRows is how many rows the separator is chosen by.
	sampleRows = 1000
)

// table is a file's text with the way to cut it into cells.
type table struct {
	text      string
	separator rune
	// sparse leaves whole each line that can be a URL by itself, since only the odd line has more cells.
	sparse bool
}

// row is a record that is not empty, without its last empty cells.
type row struct {
	line    int
	source  string
	cells   []string
	comment bool
}

func (r row) cell(index int) string {
	if index < len(r.cells) {
		return r.cells[index]
	}
	return ""
}

func (r row) hasURL() bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return kindOf(cell) != other })
}

// mayBeOneURL reports whether the line makes sense with its separators as part of a URL.
func (r row) mayBeOneURL(separator rune) bool {
	_, address, found := strings.Cut(r.source, "://")
	if !found {
		address = r.source
	}
	_, rest, _ := strings.Cut(r.source, string(separator))
	inHost := strings.ContainsRune(address[:strings.IndexAny(address+"/", "/?#")], separator)
	return kindOf(r.source) != other && !inHost && !hasSpace(r.source) && !strings.HasSuffix(r.source, string(separator)) &&
		!strings.HasPrefix(rest, `"`) && (r.cutInQuery(separator) || kindOf(rest) != full)
}

func (r row) cutInQuery(separator rune) bool {
	first, _, _ := strings.Cut(r.source, string(separator))
	return strings.ContainsAny(first, "?#")
}

// rows yields a row whose cells are valid until the next. An error is the last item.
func (t table) rows() iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		for record, err := range office.Records(t.text, t.separator) {
			r, filled := row{line: record.Line, source: trim(record.Source), cells: record.Fields}, 0
			for i, cell := range r.cells {
				if r.cells[i] = trim(cell); r.cells[i] != "" {
					filled = i + 1
				}
			}
			if r.cells = r.cells[:filled]; t.sparse && r.mayBeOneURL(t.separator) {
				r.cells = []string{r.source}
			}
			// A table's first cell may be "#" or "#1".
			rest, marked := strings.CutPrefix(r.source, "#")
			r.comment = marked && (filled == 1 || strings.HasPrefix(rest, " ") || kindOf(rest) != other)
			if (err != nil || strings.Trim(r.source, separators+` "`) != "" && filled > 0) && !yield(r, err) {
				return
			}
		}
	}
}

// evidence is what the first rows say of one separator.
type evidence struct {
	// header says that the line above the first URL is cut by it, and titled that there is such a line.
	header, titled bool
	// Of the rows with a URL, cut have the separator. Of those, sure cannot be one URL, and inQuery have it first in a query.
	rows, cut, sure, inQuery int
	firstCut                 int
}

func weigh(text string, separator rune) (e evidence) {
	seen := 0
	for r, err := range (table{text: text, separator: separator}).rows() {
		if seen++; err != nil || seen > sampleRows {
			break
		}
		switch {
		case r.comment:
		case !r.hasURL():
			if e.rows == 0 {
				e.header, e.titled = len(r.cells) > 1, true
			}
		case len(r.cells) == 1 && !strings.HasSuffix(r.source, string(separator)):
			e.rows++
		default:
			if e.rows, e.cut = e.rows+1, e.cut+1; e.cut == 1 {
				e.firstCut = r.line
			}
			if !r.mayBeOneURL(separator) {
				e.sure++
			} else if r.cutInQuery(separator) {
				e.inQuery++
			}
		}
	}
	return e
}

// score is above zero if something other than a URL's own characters speaks for the separator.
func (e evidence) score() int {
	switch {
	case e.header && e.rows > 0:
		return 2*sampleRows + e.cut
	case e.sure > 0:
		return e.cut
	}
	return 0
}

// layOut finds the separator. URLs may hold any of them but the tab, so one counts only if the header or a line
// that is no URL shows it, or else if every line has it and the file is named as a table.
func layOut(text string, options Options) (table, error) {
	text, named, err := prepare(text)
	if err != nil || named != 0 {
		return table{text: text, separator: named}, err
	}
	t, best := table{text: text, separator: noSeparator}, 0
	var onEveryLine rune
	var doubt evidence
	for _, separator := range separators {
		e := weigh(text, separator)
		if e.score() > best {
			t.separator, t.sparse, best = separator, !e.header && 2*e.cut <= e.rows && options.Column == "", e.score()
		}
		if e.cut > 0 && (options.Column != "" && !e.titled || e.cut == e.rows && !e.titled && e.inQuery < e.cut) && e.cut >= doubt.cut {
			onEveryLine, doubt = separator, e
		}
		if e.rows == 0 && e.header && best == 0 { // a table with no URL, whose columns a message can name
			t.separator = separator
		}
	}
	if best > 0 || onEveryLine == 0 {
		return t, nil
	}
	switch ending := strings.ToLower(filepath.Ext(options.Name)); {
	case options.Column != "" || ending == ".csv":
		t.separator = onEveryLine
	case ending != ".txt" && doubt.rows > 1:
		return t, fmt.Errorf("from line %d on, every line has a %q, which may be part of its URL or begin another column. "+
			"For whole lines, put a first line that says url above them; for a table, %w", doubt.firstCut, onEveryLine, ErrWhichColumn)
	}
	return t, nil
}
