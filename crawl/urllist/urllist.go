// Package urllist reads a list of URLs as people and spreadsheets save it: one a line, or a column of a CSV file.
// Whatever it leaves out or has to assume, it tells in a note.
package urllist

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/swarmtab/swarmtab/crawl/office"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/dom"
)

const (
	// MaxBytes bounds a file, with all its other columns.
	MaxBytes = 64 << 20
	// maxLineBytes bounds the cells that one line can make.
	maxLineBytes = 1 << 20
	// maxNamed is how many lines or columns one message names.
	maxNamed = 10
)

// Options say what is known of a file besides its content.
type Options struct {
	// Name is the file's, or empty. Its ending decides where the content could be either a table or whole lines.
	Name string
	// Column is a header, or a number from 1. If it is empty, the one column of URLs is found.
	Column string
}

// List is a file's URLs, in order, as they were written and with any repeats.
type List struct {
	URLs  []string
	Notes []string
}

// ErrWhichColumn is wrapped by the errors that Options.Column would settle.
var ErrWhichColumn = errors.New("choose the column")

// Read fails unless every entry is a URL, and there is at least one.
func Read(file []byte, options Options) (List, error) {
	text, guessed, err := decode(file)
	if err != nil {
		return List{}, err
	}
	t, err := layOut(text, options)
	if err != nil {
		return List{}, err
	}
	col, err := t.findColumn(options.Column)
	if err != nil {
		return List{}, err
	}
	list, err := t.readColumn(col)
	if guessed && strings.ContainsFunc(strings.Join(list.URLs, ""), func(char rune) bool { return char >= utf8.RuneSelf }) {
		list.Notes = append(list.Notes, "The file is not UTF-8, so the letters in its URLs were read as Windows-1252.")
	}
	return list, err
}

// decode reports whether it had to guess the encoding.
func decode(file []byte) (text string, guessed bool, err error) {
	switch {
	case len(file) > MaxBytes:
		return "", false, fmt.Errorf("the file is larger than %d MiB; save the column of URLs alone", MaxBytes>>20)
	case bytes.HasPrefix(file, []byte("PK\x03\x04")), bytes.HasPrefix(file, []byte("\xd0\xcf\x11\xe0")):
		return "", false, errors.New("the file is a workbook (.xlsx, .xls, .ods) or an archive, not text; save the sheet as CSV")
	}
	if text, err = dom.DecodeSaved(file); err != nil {
		if bytes.IndexByte(file, 0) >= 0 {
			return "", false, fmt.Errorf("the file %w", err)
		}
		text, _ = charmap.Windows1252.NewDecoder().String(string(bytes.TrimPrefix(file, []byte("\ufeff")))) // every byte has a character
		guessed = true
	}
	if strings.ContainsRune(text, 0) {
		return "", false, errors.New("the file is not text; save it as CSV, or with one URL a line")
	}
	return strings.TrimSuffix(text, "\x1a"), guessed, nil // DOS ends a file so
}

// readColumn takes the URLs from below the header.
func (t table) readColumn(col column) (list List, err error) {
	var above, empty, comments, wide, uncut, bad mentions
	for row, err := range t.rows() {
		if err != nil {
			return List{}, err
		}
		switch cell := row.cell(col.index); {
		case row.comment:
			comments.add("%d", row.line)
		case row.line <= col.header.line || cell != "" && cell == col.name():
			above.add("%d (%.40q)", row.line, row.source)
		case cell == "":
			empty.add("%d", row.line)
		default:
			if problem := col.problemWith(row); problem != "" {
				bad.add("line %d: %s", row.line, problem)
			} else if col.overrunBy(row) {
				wide.add("%d", row.line)
			} else if len(row.cells) == 1 && row.source == cell && strings.ContainsAny(cell, separators) {
				uncut.add("%d", row.line)
			}
			list.URLs = append(list.URLs, cell)
		}
	}
	if bad.count > 0 {
		return List{}, fmt.Errorf("these lines hold no usable URL, so nothing was started:\n  %s", bad.join("\n  "))
	}
	if len(list.URLs) == 0 {
		return List{}, errNoURL
	}
	if col.among > 1 {
		list.Notes = append(list.Notes, "The URLs are those of column "+col.label()+".")
	}
	for _, note := range []struct {
		says  string
		lines mentions
	}{
		{"Left out as a header or a title", above},
		{"Left out, with nothing in that column", empty},
		{"Left out as a comment", comments},
		{"Read, though it has more cells than the header", wide},
		{"Read as one URL, with its commas, semicolons or bars", uncut},
	} {
		if note.lines.count > 0 {
			list.Notes = append(list.Notes, note.says+": line "+note.lines.join(", ")+".")
		}
	}
	return list, nil
}

var errNoURL = errors.New("the file holds no URL")

// problemWith says why a row's cell cannot be taken as a URL, or gives "".
func (c column) problemWith(r row) string {
	cell := r.cell(c.index)
	if _, err := scope.Parse(cell); err != nil {
		if strings.Contains(cell, "@") || strings.HasPrefix(err.Error(), `"`) { // it may hold a password, or is quoted already
			return err.Error()
		}
		return fmt.Sprintf("%.100q %v", cell, err)
	}
	words := strings.Fields(cell)
	switch {
	case kindOf(cell) == other && !mayBeHost(cell):
		return fmt.Sprintf("%.100q is not a URL; write it as https://host/path", cell)
	case len(words) > 1 && kindOf(words[len(words)-1]) == full:
		return "holds several URLs; give each a line of its own"
	case c.overrunBy(r) && c.index == len(c.header.cells)-1 && !strings.Contains(r.source, cell+`"`) && !strings.Contains(r.source, cell+"\t") && !hasSpace(r.cell(c.index+1)):
		return fmt.Sprintf("has more cells than the header, so %.100q may be a URL that was cut at a separator; put the URL in double quotes", cell)
	}
	return ""
}

// mentions counts things, and keeps the first few for a message.
type mentions struct {
	first []string
	count int
}

func (m *mentions) add(format string, values ...any) {
	if m.count++; m.count <= maxNamed {
		m.first = append(m.first, fmt.Sprintf(format, values...))
	}
}

func (m mentions) join(between string) string {
	text := strings.Join(m.first, between)
	if m.count > maxNamed {
		text += fmt.Sprintf("%sand %d more", between, m.count-maxNamed)
	}
	return text
}

// prepare makes the text ready for office.Records. separator is the one that the file names, or 0.
func prepare(text string) (_ string, separator rune, err error) {
	text, separator = office.PrepareCSV(text)
	number := 0
	for line := range strings.Lines(text) {
		if number++; len(line) > maxLineBytes {
			return "", 0, fmt.Errorf("line %d is longer than %d MiB; give one URL a line", number, maxLineBytes>>20)
		}
	}
	return text, separator, nil
}
