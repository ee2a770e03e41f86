package office

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/sheet"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// separatorLine is Excel's way to name the separator.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^\r\n"\x00])"?[,;\t|]*\n`)

// ReadCSV takes decoded text whose fields are parted by commas, semicolons, tabs or bars, and returns one table.
func ReadCSV(ctx context.Context, text string) (Document, error) {
	text, separator := PrepareCSV(text)
	if separator == 0 {
		separator = findSeparator(text)
	}
	out := markup.NewWriter(ctx)
	var grid sheet.Sheet
	reader := newCSVReader(text, separator)
	for y := 0; !out.Full(); {
		record, err := reader.read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Document{}, errcode.Errorf(errcode.Unreadable, "the CSV file is damaged: %v", err)
		}
		if len(grid.Cells)+len(record) > sheet.MaxCells {
			out.Truncate()
			break
		}
		for x, field := range record {
			if field = strings.TrimSpace(field); field != "" {
				grid.Cells = append(grid.Cells, sheet.Cell{Place: markup.Place{Row: y, Column: x}, Text: markup.Plain(field)})
			}
		}
		// A row of empty fields takes no place, since a gap could end the table.
		if n := len(grid.Cells); n > 0 {
			y = grid.Cells[n-1].Row + 1
		}
	}
	grid.Write(out)
	return finish(ctx, out, nil)
}

// PrepareCSV ends every line with a line feed, and takes off a line that names the separator. That is 0 if none does.
func PrepareCSV(text string) (_ string, separator rune) {
	text = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), "\r", "\n")
	if line := separatorLine.FindStringSubmatch(text); line != nil {
		// The line's end stays, so that an error names the right line.
		return text[len(line[0])-1:], []rune(line[1])[0]
	}
	return text, 0
}

// Record is one record of a CSV file.
type Record struct {
	// Line is where it begins, counted from 1, and Source is its text.
	Line   int
	Source string
	// Fields are valid until the next record.
	Fields []string
}

// Records yields the records of a prepared text. An error is the last item.
func Records(text string, separator rune) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for reader := newCSVReader(text, separator); ; {
			start := reader.InputOffset()
			fields, err := reader.read()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Record{}, err)
				}
				return
			}
			line, _ := reader.FieldPos(0)
			if !yield(Record{line, strings.Trim(text[start:reader.InputOffset()], "\n"), fields}, nil) {
				return
			}
		}
	}
}

// csvReader accepts a quote inside a field, as in `3" nail`, but not one that opens a field and is never closed.
type csvReader struct {
	*csv.Reader
	text string
}

func newCSVReader(text string, separator rune) csvReader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.ReuseRecord = separator, -1, true, true
	reader.TrimLeadingSpace = separator != '\t' && separator != ' '
	return csvReader{reader, text}
}

func (r csvReader) read() ([]string, error) {
	start := r.InputOffset()
	record, err := r.Read()
	source := r.text[start:r.InputOffset()]
	// A quote that is still open at the end takes the last line's break into its field.
	if err != nil || !strings.Contains(strings.Trim(source, "\n"), "\n") && !strings.HasSuffix(record[len(record)-1], "\n") {
		return record, err
	}
	// A record of several lines must follow the rules. If not, a stray quote has swallowed the lines after it.
	strict := newCSVReader(source, r.Comma)
	strict.LazyQuotes = false
	if _, err := strict.Read(); errors.Is(err, csv.ErrQuote) {
		line, _ := r.FieldPos(0)
		return nil, errcode.Errorf(errcode.Unreadable, "a quote in the record on line %d is not closed", line)
	}
	return record, nil
}

// findSeparator picks the separator that gives the most records of one width. A tie goes to the one that is rarer
// in values, since "a;1,5" has a decimal comma.
func findSeparator(text string) rune {
	const sampleBytes, sampleRecords = 1 << 20, 200
	const none = '\x1F' // for a single column; text does not hold this control character
	best, most := none, 0
	for _, separator := range "\t;|," {
		reader := newCSVReader(text[:min(len(text), sampleBytes)], separator)
		widths := map[int]int{}
		var records, whole, alike, last int
		for ; records < sampleRecords; records++ {
			record, err := reader.read()
			if errors.Is(err, io.EOF) {
				break
			}
			if last = len(record); last > 1 {
				widths[last]++
				alike = max(alike, widths[last])
			} else {
				whole++
			}
		}
		// A character that parts only the odd line belongs to the values of a single column.
		if stray := last == 1 && whole > 2*(records-whole); alike > most && !stray {
			best, most = separator, alike
		}
	}
	return best
}
