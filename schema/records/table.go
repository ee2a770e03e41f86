package records

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A sheet gathers the records of tables that continue one another.
type sheet struct {
	records []Record
	headers []row
}

// findTables returns a list for each set of tables with the same columns.
func (s scope) findTables() (lists []*List) {
	var sheets []*sheet
	byColumns, lastOfLayout := map[string]*sheet{}, map[string]*sheet{}
	for _, table := range s.tables() {
		rows := slices.DeleteFunc(s.gridOf(table), func(r row) bool { return !r.Empty() && !s.holds(r.From) && (r.filled() < 2 || !r.isMarkedHeader()) })
		if len(rows) == 0 {
			continue
		}
		headers, body := s.splitHeaders(rows)
		if l := s.sideways(rows, len(headers) > 0); l != nil {
			lists = append(lists, l)
		}
		key := fmt.Sprint(usualLayout(rows), table.standing, table.Attr("class"))
		continued := lastOfLayout[key] // a table without headers continues the last one that looks the same
		if len(headers) > 0 {
			continued = byColumns[s.namesOf(headers)]
		}
		if continued == nil {
			continued = &sheet{headers: headers}
			sheets, byColumns[s.namesOf(headers)] = append(sheets, continued), continued
		}
		lastOfLayout[key] = continued
		continued.records = append(continued.records, s.recordsOf(body, continued.headers)...)
	}
	for _, sheet := range sheets {
		if headed := len(sheet.headers) > 0; len(sheet.records) >= s.fewest || headed && len(sheet.records) > 0 {
			l := s.newList(Table, sheet.records, weigh.Whole)
			l.Headed, l.Features = headed, l.Features.If(headed, "list.headed")
			lists = append(lists, l)
		}
	}
	return lists
}

// tables returns the tables in the scope, and those that have rows in it.
func (s scope) tables() (tables []part) {
	seen := map[*outline.Box]bool{}
	for b := range s.boxes {
		if table := b.Within(2, atom.Table); b.is(atom.Tr) && table != nil && !seen[table] {
			tables, seen[table] = append(tables, s.part(table)), true
		}
	}
	return tables
}

func (p *Page) namesOf(headers []row) string {
	var names strings.Builder
	for _, r := range headers {
		names.WriteString(p.text(r.part))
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
func (p *Page) splitHeaders(rows []row) (headers, body []row) {
	for i, r := range rows {
		switch {
		case i >= maxHeaderRows:
		case len(r.cells) == 1 && len(headers) == 0 && len(rows[len(rows)/2].cells)+len(rows[len(rows)-1].cells) > 2:
			body = append(body, r) // a title, or links to other pages of the table
			continue
		case p.isHeaderRow(r) && (len(headers) == 0 || r.isMarkedHeader() && len(r.cells) > 1), len(headers) == 0 && p.readsAsHeader(r, rows[i+1:]):
			headers = append(headers, r)
			continue
		}
		return headers, append(body, rows[i:]...)
	}
	return headers, body
}

func (p *Page) isHeaderRow(r row) bool {
	return r.isMarkedHeader() || r.filled() > 1 && r.bytes <= maxLabelBytes*len(r.cells) &&
		(p.isNamedHeader(r.part) || r.all(p.isNamedHeader) || r.links == 0 && r.all(p.isHeaderCell))
}

// readsAsHeader recognises an unmarked header row by its text: field names with no digits, above a row
// that has digits or links.
func (p *Page) readsAsHeader(r row, below []row) bool {
	if len(below) == 0 || below[0].cells[0].is(atom.Th) || r.filled() < 2 || r.links > 0 || r.bytes > maxLabelBytes*len(r.cells) || hasDigit(p.text(r.part)) {
		return false
	}
	known := 0
	for _, c := range r.cells {
		if vocab.Known(vocab.Key(p.text(c.part))) {
			known++
		}
	}
	return known > 1 || len(r.cells) > 2 && (below[0].links > 0 || hasDigit(p.text(below[0].part)))
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// recordsOf groups rows into records. A row of another layout than the usual one
// heads a section, repeats the headers, or continues the record above it.
func (p *Page) recordsOf(rows, headers []row) (records []Record) {
	if len(rows) == 0 {
		return nil
	}
	period := p.periodOf(rows, headers)
	names := p.columnNames(headers, period > 1 && period == len(headers))
	usual, repeated := usualLayout(rows), p.namesOf(headers[:min(len(headers), 1)])
	divided := len(rows[0].cells) == 1 && len(usual) > 1 && period == 1
	var section *outline.Section
	var opening row
	line := 0
	for i, r := range rows {
		minor := r.layout() != usual && (2*r.filled() <= len(usual) || r.cells[0].carried)
		switch {
		case period > 1:
			line = i % period
		case len(headers) > 0 && r.bytes == headers[0].bytes && p.text(r.part) == repeated, r.filled() > 1 && r.isMarkedHeader():
			continue
		case minor && r.filled() == 1 && (len(records) == 0 || r.all(p.isHeaderCell) || divided && r.links == 0):
			section = &outline.Section{Head: r.Box, Title: p.text(r.part), Level: outline.Minor, Outer: p.sectionOver(rows[0].Box)}
			continue
		case len(records) > 0 && (minor || p.isRemark(r, opening)):
			line++
		default:
			line = 0
		}
		if line == 0 {
			records, opening = append(records, Record{Section: section}), r
		}
		last := &records[len(records)-1]
		last.pieces = append(last.pieces, p.piecesOf(r, line, names)...)
	}
	return records
}

// isRemark reports whether a row has only its last cell, in another style than the row that opens the record above it.
func (p *Page) isRemark(r, opening row) bool {
	last := r.cells[len(r.cells)-1]
	return len(r.cells) > 1 && r.filled() == 1 && !last.blank() && !slices.Equal(p.Classes(last.Box), p.Classes(opening.cells[len(opening.cells)-1].Box))
}

func (p *Page) isDash(b part) bool {
	return b.texts == 1 && strings.Trim(p.Runs[b.From].Text, "-–—:") == ""
}

func (p *Page) piecesOf(r row, line int, names [][]string) []piece {
	pieces := make([]piece, 0, len(r.cells))
	for i, c := range r.cells {
		if c.carried && line > 0 {
			continue
		}
		next := piece{part: c.part, slot: strconv.Itoa(line*maxColumns + c.column)}
		if line < len(names) && c.column < len(names[line]) {
			next.header = names[line][c.column]
		}
		if i == len(r.cells)-1 && i+line > 0 {
			next.role = Definition
		} else if i == 0 && line == 0 && (len(r.cells) == 2 || len(r.cells) == 3 && p.isDash(r.cells[1].part)) {
			next.role = Term
		}
		pieces = append(pieces, next)
	}
	if linkOf(r.Node) != "" { // the whole row is a link
		pieces = append(pieces, piece{part: part{Box: &outline.Box{Node: r.Node, Parent: r.Parent}, facts: facts{links: 1}}, slot: "row"})
	}
	return pieces
}

// maxPeriod is the most rows that the records of a strictly alternating table are taken to span.
const maxPeriod = 4

// periodOf returns how many rows each record spans, when the rows repeat in a strict cycle or stacked headers show
// it. Otherwise it returns 1.
func (p *Page) periodOf(rows, headers []row) int {
	if n := len(headers); n > 1 && len(rows)%n == 0 && !spansRows(headers) && headers[n-1].layout() == rows[n-1].layout() &&
		headers[0].layout() == rows[0].layout() {
		return n
	}
	for period := 2; period <= maxPeriod && 2*period <= len(rows); period++ {
		if p.alternates(rows, period) {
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

func (p *Page) alternates(rows []row, period int) bool {
	if len(rows)%period != 0 || len(rows[0].cells) == 1 && rows[0].links == 0 && rows[0].all(p.isHeaderCell) && period > 2 {
		return false
	}
	for i, r := range rows {
		if r.layout() != rows[i%period].layout() || p.sameBuild(r, rows[0]) != (i%period == 0) {
			return false
		}
	}
	return true
}

// sameBuild reports whether two rows have the same cells with the same sort of content.
func (p *Page) sameBuild(a, b row) bool {
	if a.layout() != b.layout() {
		return false
	}
	differing := 0
	for i, c := range a.cells {
		if other := b.cells[i]; c.blank() != other.blank() || !slices.Equal(p.Classes(c.Box), p.Classes(other.Box)) || 2*p.Shape(c.Box).Overlap(p.Shape(other.Box)) < weigh.Whole {
			differing++
		}
	}
	return 2*differing <= len(a.cells)
}

// columnNames returns the header of each column, for each line of a record. With stacked, each header row names one
// line. Otherwise the header rows are joined into one.
func (p *Page) columnNames(headers []row, stacked bool) [][]string {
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
			if text := p.text(c.part); !c.carried {
				for x := c.column; x < c.column+c.width; x++ {
					(*names)[x] = strings.TrimSpace((*names)[x] + " " + text)
				}
			}
		}
	}
	return lines
}

// sideways reads a table whose first column holds the headers, so that each other column is a record.
func (p *Page) sideways(rows []row, headedOnTop bool) *List {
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
		if name.texts == 0 || p.isHeaderCell(name.part) {
			marked++
		}
		header := strings.TrimSuffix(p.text(name.part), ":")
		for _, c := range r.cells[1:] {
			for x := c.column; x < min(c.column+c.width, width); x++ {
				records[x-1].pieces = append(records[x-1].pieces, piece{part: c.part, slot: strconv.Itoa(y), header: header})
			}
		}
	}
	records = slices.DeleteFunc(records, func(r Record) bool { return r.pieces == nil })
	if marked < len(rows) && !headedOnTop || len(records) < 2 {
		return nil
	}
	l := p.newList(Table, records, weigh.Whole)
	if l.Headed = true; headedOnTop {
		return l.with("list.sideways")
	}
	l.Features = l.Features.And(Doubled("list.side-headers", len(rows), 1))
	return l.with("list.headed")
}
