package export

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"

	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// sheetDigits is how many digits of a number a spreadsheet keeps.
	sheetDigits = 15
	// generalDigits is the longest integer that Excel shows in full unless the cell has wholeFormat.
	generalDigits = 11
	// wholeFormat is the built-in number format "0".
	wholeFormat = 1
	columnWidth = 20
	// widenedColumns bounds the columns that get that width, since excelize searches them for each cell.
	widenedColumns = 50
	sheetName      = "Rows"
)

// A workbook writes a table as sheets of at most sheetRows rows, each with the header.
type workbook struct {
	file      *excelize.File
	sheetRows int
	header    []any
	// places holds the positions that each of the table's columns has on a sheet: its own, and then those of its overflow.
	places                [][]int
	boldStyle, wholeStyle int

	sheet        *excelize.StreamWriter
	sheets, rows int
}

func writeXLSX(w io.Writer, table *query.Table, tempDir string, sheetRows int) (notes []string, err error) {
	b := &workbook{file: excelize.NewFile(excelize.Options{TmpDir: tempDir}), sheetRows: sheetRows}
	defer b.file.Close()
	if notes, err = b.plan(table); err != nil {
		return nil, err
	}
	if err := b.begin(); err != nil {
		return nil, err
	}
	if err := table.Lines(b.add); err != nil {
		return nil, err
	}
	if err := b.sheet.Flush(); err != nil {
		return nil, err
	}
	if b.sheets > 1 {
		notes = append(notes, fmt.Sprintf("A sheet holds %d records, so the workbook has %d sheets.", sheetRows-1, b.sheets))
	}
	// excelize would build the whole ZIP in memory.
	b.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return workbookZIP{zip.NewWriter(w)} })
	return notes, b.file.Write(io.Discard)
}

// plan reads the table to see which columns need more than one cell. The further ones follow the data columns.
func (b *workbook) plan(table *query.Table) (notes []string, err error) {
	cells, long := make([]int, len(table.Columns)), make([]bool, len(table.Columns))
	err = table.Lines(func(line []json.RawMessage) error {
		for i, raw := range line {
			switch value := gjson.ParseBytes(raw); {
			case value.Type == gjson.Number && !fitsCell(query.ParseDecimal(value.Raw)):
				long[i] = true
				fallthrough
			case len(raw) > excelize.TotalCellChars/escapeLength:
				cells[i] = max(cells[i], len(cellTexts(asText(value))))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	b.places = make([][]int, len(table.Columns))
	var names []string
	place := func(column int, name string) {
		b.places[column], names = append(b.places[column], len(names)), append(names, name)
	}
	firstOfPage := len(table.Columns)
	for firstOfPage > 0 && table.Columns[firstOfPage-1].OfPage() {
		firstOfPage--
	}
	own := query.Names(table.Columns)
	for _, span := range [][2]int{{0, firstOfPage}, {firstOfPage, len(own)}} {
		for i := span[0]; i < span[1]; i++ {
			place(i, own[i])
		}
		for i := span[0]; i < span[1]; i++ {
			for part := 2; part <= cells[i]; part++ {
				name := fmt.Sprintf("%s (%d)", own[i], part)
				for slices.Contains(own, name) {
					name += "_"
				}
				place(i, name)
			}
		}
	}
	if len(names) > excelize.MaxColumns {
		return nil, tooManyColumns(len(names))
	}
	notes = noteOn(notes, table, func(i int) bool { return long[i] }, "Numbers with more than 15 digits, which a spreadsheet would round, are text in")
	notes = noteOn(notes, table, func(i int) bool { return cells[i] > 1 }, "Text too long for one cell goes on in further columns, numbered from (2), for")
	return notes, b.setHeader(names)
}

func tooManyColumns(count int) error {
	return errcode.Errorf(errcode.TooLarge, "the table has %d columns, and this format takes %d; select fewer, or write CSV or JSON lines", count, excelize.MaxColumns)
}

func (b *workbook) setHeader(names []string) (err error) {
	if b.boldStyle, err = b.file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}}); err != nil {
		return err
	}
	for _, name := range names {
		texts := cellTexts(name)
		if len(texts) > 1 {
			return errcode.Errorf(errcode.TooLarge, "the name of the column %.40q is too long for a cell; select others, or write CSV or JSON lines", name)
		}
		b.header = append(b.header, excelize.Cell{StyleID: b.boldStyle, Value: texts[0]})
	}
	b.wholeStyle, err = b.file.NewStyle(&excelize.Style{NumFmt: wholeFormat})
	return err
}

// begin starts the next sheet.
func (b *workbook) begin() (err error) {
	name := sheetName
	if b.sheets++; b.sheets == 1 {
		err = b.file.SetSheetName(b.file.GetSheetName(0), name)
	} else if err = b.sheet.Flush(); err == nil {
		name = fmt.Sprintf("%s %d", sheetName, b.sheets)
		_, err = b.file.NewSheet(name)
	}
	if err != nil {
		return err
	}
	if b.sheet, err = b.file.NewStreamWriter(name); err != nil {
		return err
	}
	if err := b.sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	if err := b.sheet.SetColWidth(1, min(len(b.header), widenedColumns), columnWidth); err != nil {
		return err
	}
	b.rows = 1
	return b.sheet.SetRow("A1", b.header)
}

func (b *workbook) add(line []json.RawMessage) error {
	if b.rows == b.sheetRows {
		if err := b.begin(); err != nil {
			return err
		}
	}
	cells := make([]any, len(b.header))
	for i, raw := range line {
		value := gjson.ParseBytes(raw)
		if cell, typed := b.typedCell(value); typed {
			cells[b.places[i][0]] = cell
			continue
		}
		for part, text := range cellTexts(asText(value)) {
			cells[b.places[i][part]] = text
		}
	}
	b.rows++
	return b.sheet.SetRow(fmt.Sprint("A", b.rows), cells)
}

// typedCell returns the cell for a value, unless that has to be text.
func (b *workbook) typedCell(value gjson.Result) (cell any, typed bool) {
	switch value.Type {
	case gjson.Null:
		return nil, true
	case gjson.True, gjson.False:
		return value.Bool(), true
	case gjson.Number:
		exact := query.ParseDecimal(value.Raw)
		if exact.Exponent >= 0 && exact.Magnitude() > generalDigits {
			return excelize.Cell{StyleID: b.wholeStyle, Value: value.Num}, fitsCell(exact)
		}
		return value.Num, fitsCell(exact)
	}
	return nil, false
}

func fitsCell(number query.Decimal) bool {
	_, exact := number.Float64()
	return exact && len(number.Digits) <= sheetDigits && number.Magnitude() <= sheetDigits
}
