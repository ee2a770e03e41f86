package export

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

// A workbook spells a character that XML cannot hold as _xHHHH_, and so also an underscore that would begin such an
// escape. excelize replaces those characters, and misses underscores that two escapes share. So cells are escaped here,
// with standIn for the first underscore to hide them from excelize, and workbookZIP puts the underscores back.
const (
	standIn      = '\x7f'
	escapeLength = len("_x0000_")
)

// cellTexts escapes text, and splits it so that excelize cuts no part.
func cellTexts(text string) []string {
	var parts []string
	var part strings.Builder
	units := 0
	for at, char := range text {
		escaped := char < ' ' && char != '\t' && char != '\n' || char == standIn || char == 0xFFFE || char == 0xFFFF || beginsEscape(text[at:])
		length := utf16.RuneLen(char)
		if escaped {
			length = escapeLength
		}
		if units += length; units > excelize.TotalCellChars {
			parts, units = append(parts, part.String()), length
			part.Reset()
		}
		if escaped {
			fmt.Fprintf(&part, "%cx%04X%c", standIn, char, standIn)
		} else {
			part.WriteRune(char)
		}
	}
	return append(parts, part.String())
}

// beginsEscape takes _x and any hex digit for the start of one. LibreOffice reads escapes of fewer than four digits, and the
// underscore that ends one may be the start of the next character's.
func beginsEscape(text string) bool {
	return len(text) > 2 && text[0] == '_' && text[1] == 'x' && strings.IndexByte("0123456789abcdefABCDEF", text[2]) >= 0
}

type workbookZIP struct{ *zip.Writer }

func newWorkbookZIP(w io.Writer) workbookZIP { return workbookZIP{zip.NewWriter(w)} }

func (z workbookZIP) Create(name string) (io.Writer, error) {
	part, err := z.Writer.Create(name)
	return underscores{part}, err
}

// underscores replaces standIn, which no part of a workbook has for another reason.
type underscores struct{ io.Writer }

func (u underscores) Write(xml []byte) (int, error) {
	return u.Writer.Write(bytes.ReplaceAll(xml, []byte{standIn}, []byte{'_'}))
}
