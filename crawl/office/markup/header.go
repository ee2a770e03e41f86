package markup

import (
	"strings"
	"unicode"
)

// GuessHeaders returns how many rows head a text document's table that declares no header. Such a table is as often
// a form, with labels beside values, as a list. text gives the text of the cell with an index.
func GuessHeaders(cells []Place, text func(index int) Text) int {
	const longestLabel = 100 // bytes
	width := 0
	for width < len(cells) && cells[width].Row == cells[0].Row {
		width++
	}
	if width < 2 || width == len(cells) {
		return 0
	}
	filled, bold, figures := 0, 0, 0
	for i := range width {
		content := text(i)
		label := strings.TrimSpace(content.String())
		if label == "" && i > 0 || len(label) > longestLabel || strings.HasSuffix(label, ":") {
			return 0
		}
		if label != "" {
			filled++
		}
		if content.AllBold() {
			bold++
		}
		if IsFigure(label) {
			figures++
		}
	}
	if bold == filled || bold == 0 && figures == 0 && (width > 2 || headsFigures(cells, text)) {
		return HeaderDepth(cells, text)
	}
	return 0
}

// headsFigures reports whether the cells below the second one are figures.
func headsFigures(cells []Place, text func(int) Text) bool {
	const sample = 20 // cells
	figures := 0
	for i := 2; i < min(len(cells), sample); i++ {
		if cells[i].Column == cells[1].Column {
			if !IsFigure(text(i).String()) {
				return false
			}
			figures++
		}
	}
	return figures > 0
}

// HeaderDepth returns how many rows the header at the top of cells takes: two if the first groups labels in the second.
func HeaderDepth(cells []Place, text func(index int) Text) int {
	first, upper := cells[0].Row, 0
	for i := 1; i < len(cells) && cells[i].Row <= first+1 && cells[len(cells)-1].Row > first+1; i++ {
		if cells[i-1].Row == first {
			continue
		}
		left, right := cells[i-1].Column, cells[i].Column
		for cells[upper+1].Row == first && cells[upper+1].Column <= left {
			upper++
		}
		if group := cells[upper]; group.Column <= left && right < group.Column+group.Columns {
			if IsFigure(text(i).String()) {
				return 1
			}
			return 2
		}
	}
	return 1
}

// IsFigure reports whether text is a number, an amount or a date in digits. A year is not, since years head columns.
func IsFigure(text string) bool {
	text = strings.TrimSpace(text)
	digits := 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			return false
		}
		if unicode.IsDigit(r) {
			digits++
		}
	}
	isYear := digits == 4 && len(text) == 4 && text >= "1900" && text <= "2100"
	return digits > 0 && !isYear
}
