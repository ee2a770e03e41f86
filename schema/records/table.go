package records

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// sidewaysLikeness is the likeness of a table read by columns when it has headers on both sides.
const sidewaysLikeness = 0.5

// A sheet gathers the records of tables that continue one another.
type sheet struct {
	records []Record
	headers []row
}

// findTables returns a list for each set of tables with the same columns.
func findTables(top *box) []*List {
	var lists []*List
	var sheets []*sheet
	byColumns := map[string]*sheet{}
	lastOfLayout := map[string]*sheet{}
	eachTable(top, func(table *box) {
		rows := gridOf(table)
		if len(rows) == 0 {
			return
		}
		headers, body := splitHeaders(rows)
		if l := sideways(rows, len(headers) > 0); l != nil {
			lists = append(lists, l)
		}
		layout := usualLayout(rows)
		key := layout + "\x00" + dom.Attr(table.node, "class") + strconv.FormatFloat(table.prominence, 'f', 2, 64)
		s := lastOfLayout[key] // a table without headers continues the last one that looks the same
		if len(headers) > 0 {
			s = byColumns[namesOf(headers)]
		}
		if s == nil {
			s = &sheet{headers: headers}
			sheets = append(sheets, s)
			byColumns[namesOf(headers)] = s
		}
		lastOfLayout[key] = s
		s.records = append(s.records, recordsOf(body, s.headers, sectionOf(table))...)
	})
	for _, s := range sheets {
		if headed := len(s.headers) > 0; len(s.records) > 1 || headed && len(s.records) > 0 {
			l := newList(Table, s.records, 1)
			if l.Headed = headed; headed {
				l.weight *= 2
			}
			lists = append(lists, l)
		}
	}
	return lists
}

func eachTable(b *box, visit func(*box)) {
	if b.is(atom.Table) {
		visit(b)
	}
	for _, kid := range b.kids {
		eachTable(kid, visit)
	}
}

func sectionOf(table *box) *Section {
	if caption := dom.Child(table.node, atom.Caption); caption != nil {
		return &Section{Node: caption, Outer: table.section}
	}
	return table.section
}

func namesOf(headers []row) string {
	var names strings.Builder
	for _, r := range headers {
		names.WriteString(dom.Text(r.node))
	}
	return names.String()
}

// usualLayout returns the layout of the rows that hold most of the cells.
func usualLayout(rows []row) string {
	cells := map[string]int{}
	usual := ""
	for _, r := range rows {
		layout := r.layout()
		if cells[layout] += r.filled() * r.filled(); cells[layout] > cells[usual] {
			usual = layout
		}
	}
	return usual
}

// maxHeaderRows bounds the rows of column headers, and the titles above them.
const maxHeaderRows = 4

// splitHeaders separates the rows that name columns from the rest.
func splitHeaders(rows []row) (headers, body []row) {
	for i, r := range rows {
		switch {
		case i >= maxHeaderRows:
		case len(r.cells) == 1 && len(headers) == 0 && len(rows[len(rows)/2].cells)+len(rows[len(rows)-1].cells) > 2:
			body = append(body, r) // a title, or links to other pages of the table
			continue
		case isHeaderRow(r) && (len(headers) == 0 || isMarkedHeader(r) && len(r.cells) > 1), len(headers) == 0 && readsAsHeader(r, rows[i+1:]):
			headers = append(headers, r)
			continue
		}
		return headers, append(body, rows[i:]...)
	}
	return headers, body
}

func isMarkedHeader(r row) bool {
	return r.parent.is(atom.Thead) || r.all(func(b *box) bool { return b.is(atom.Th) })
}

func isHeaderRow(r row) bool {
	return isMarkedHeader(r) || r.filled() > 1 && r.bytes <= maxLabelBytes*len(r.cells) &&
		(namedHeader(r.box) || r.links == 0 && r.all(isHeaderCell))
}

// readsAsHeader recognises an unmarked header row by its text: field names with no digits, above a row
// that has digits or links.
func readsAsHeader(r row, below []row) bool {
	if len(below) == 0 || below[0].cells[0].is(atom.Th) || r.filled() < 2 || r.links > 0 || r.bytes > maxLabelBytes*len(r.cells) || hasDigit(dom.Text(r.node)) {
		return false
	}
	known := 0
	for _, c := range r.cells {
		if vocab.Known(vocab.Key(dom.Text(c.node))) {
			known++
		}
	}
	return known > 1 || len(r.cells) > 2 && (below[0].links > 0 || hasDigit(dom.Text(below[0].node)))
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// recordsOf groups rows into records. A row of another layout than the usual one
// heads a section, repeats the headers, or continues the record above it.
func recordsOf(rows, headers []row, outer *Section) []Record {
	if len(rows) == 0 {
		return nil
	}
	period := periodOf(rows, headers)
	names := columnNames(headers, period > 1 && period == len(headers))
	usual, repeated := usualLayout(rows), namesOf(headers[:min(len(headers), 1)])
	divided := len(rows[0].cells) == 1 && len(usual) > 1 && period == 1
	var records []Record
	section, line := outer, 0
	for i, r := range rows {
		minor := r.layout() != usual && 2*r.filled() <= len(usual) || r.layout() != usual && r.cells[0].carried
		switch {
		case period > 1:
			line = i % period
		case len(headers) > 0 && r.bytes == headers[0].bytes && dom.Text(r.node) == repeated, r.filled() > 1 && isMarkedHeader(r):
			continue
		case minor && r.filled() == 1 && (len(records) == 0 || r.all(isHeaderCell) || divided && r.links == 0):
			section = &Section{Node: r.node, Outer: outer}
			continue
		case minor && len(records) > 0:
			line++
		default:
			line = 0
		}
		if line == 0 {
			records = append(records, Record{Sections: section})
		}
		last := &records[len(records)-1]
		last.pieces = append(last.pieces, piecesOf(r, line, names)...)
	}
	return records
}

func piecesOf(r row, line int, names [][]string) []piece {
	pieces := make([]piece, 0, len(r.cells))
	for _, c := range r.cells {
		if c.carried && line > 0 {
			continue
		}
		p := piece{box: c.box, slot: strconv.Itoa(line*maxColumns + c.column)}
		if line < len(names) && c.column < len(names[line]) {
			p.header = names[line][c.column]
		}
		pieces = append(pieces, p)
	}
	if linkOf(r.node) != "" { // the whole row is a link
		pieces = append(pieces, piece{box: &box{node: r.node, parent: r.parent, contents: contents{links: 1}}, slot: "row"})
	}
	return pieces
}

// maxPeriod is the most rows that the records of a strictly alternating table are taken to span.
const maxPeriod = 4

// periodOf returns how many rows each record spans, when the rows repeat in a strict cycle or stacked headers show
// it. Otherwise it returns 1.
func periodOf(rows, headers []row) int {
	if n := len(headers); n > 1 && len(rows)%n == 0 && !spansRows(headers) && headers[n-1].layout() == rows[n-1].layout() &&
		headers[0].layout() == rows[0].layout() {
		return n
	}
	for period := 2; period <= maxPeriod && 2*period <= len(rows); period++ {
		if alternates(rows, period) {
			return period
		}
	}
	return 1
}

func spansRows(rows []row) bool {
	return slices.ContainsFunc(rows, func(r row) bool {
		return slices.ContainsFunc(r.cells, func(c cell) bool { return c.carried })
	})
}

func alternates(rows []row, period int) bool {
	if len(rows)%period != 0 || len(rows[0].cells) == 1 && rows[0].links == 0 && rows[0].all(isHeaderCell) && period > 2 {
		return false
	}
	for i, r := range rows {
		if r.layout() != rows[i%period].layout() || sameBuild(r, rows[0]) != (i%period == 0) {
			return false
		}
	}
	return true
}

// sameBuild reports whether two rows have the same cells with the same sort of content.
func sameBuild(a, b row) bool {
	if a.layout() != b.layout() {
		return false
	}
	differing := 0
	for i, c := range a.cells {
		if other := b.cells[i]; c.empty() != other.empty() || !slices.Equal(c.classes, other.classes) || c.outline.overlap(other.outline) < 0.5 {
			differing++
		}
	}
	return 2*differing <= len(a.cells)
}

// columnNames returns the header of each column, for each line of a record. With stacked, each header row names one
// line. Otherwise the header rows are joined into one.
func columnNames(headers []row, stacked bool) [][]string {
	var lines [][]string
	for _, r := range headers {
		if stacked || lines == nil {
			lines = append(lines, nil)
		}
		names := &lines[len(lines)-1]
		for _, c := range r.cells {
			for len(*names) < c.column+c.width {
				*names = append(*names, "")
			}
			if text := dom.Text(c.node); !c.carried {
				for x := c.column; x < c.column+c.width; x++ {
					(*names)[x] = strings.TrimSpace((*names)[x] + " " + text)
				}
			}
		}
	}
	return lines
}

// sideways reads a table whose first column holds the headers, so that each other column is a record.
func sideways(rows []row, headedOnTop bool) *List {
	width := len(usualLayout(rows))
	if width < 3 || len(rows) < 2 {
		return nil
	}
	records := make([]Record, width-1)
	marked := 0
	for y, r := range rows {
		name := r.cells[0]
		if name.bytes > maxLabelBytes || name.links > 0 || name.texts == 0 && y > 0 {
			return nil
		}
		if name.texts == 0 || isHeaderCell(name.box) {
			marked++
		}
		header := strings.TrimSuffix(dom.Text(name.node), ":")
		for _, c := range r.cells[1:] {
			for x := c.column; x < min(c.column+c.width, width); x++ {
				records[x-1].pieces = append(records[x-1].pieces, piece{c.box, strconv.Itoa(y), header})
			}
		}
	}
	records = slices.DeleteFunc(records, func(r Record) bool { return r.pieces == nil })
	for i := range records {
		records[i].Sections = rows[0].section
	}
	if marked < len(rows) && !headedOnTop || len(records) < 2 {
		return nil
	}
	l := newList(Table, records, 1)
	l.Headed = true
	if headedOnTop {
		l.Likeness, l.weight = sidewaysLikeness, l.weight*sidewaysLikeness
	} else {
		l.weight *= 2 * float64(len(rows))
	}
	return l
}
