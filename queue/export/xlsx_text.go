package export

import (
	"archive/zip"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

// A workbook spells a character that XML cannot hold as _xHHHH_, and so also an underscore that would begin such an
// escape. excelize replaces those characters, and misses underscores that two escapes share. So cells are escaped here.
// To hide that from excelize, a marker goes before the escapes' underscores, which are spelt as hyphens until
// workbookZIP puts them back. A marker in the text is doubled.
const (
	marker       = '\x7f'
	hiddenEscape = "\x7f-x%04X\x7f-"
	escapeLength = len("m-x0000m-")
)

// cellTexts escapes text, and splits it so that excelize cuts no part.
func cellTexts(text string) []string {
	var parts []string
	var part strings.Builder
	units := 0
	for at, char := range text {
		spelt, length := "", utf16.RuneLen(char)
		switch {
		case needsEscape(char) || beginsEscape(text[at:]):
			spelt, length = fmt.Sprintf(hiddenEscape, char), escapeLength
		case char == marker:
			spelt, length = string([]byte{marker, marker}), 2
		}
		if units += length; units > excelize.TotalCellChars {
			parts, units = append(parts, part.String()), length
			part.Reset()
		}
		if spelt == "" {
			part.WriteRune(char)
		}
		part.WriteString(spelt)
	}
	return append(parts, part.String())
}

func needsEscape(char rune) bool {
	return char < ' ' && char != '\t' && char != '\n' || char == 0xFFFE || char == 0xFFFF
}

// beginsEscape reports whether a reader would take the start of text for an escape. Its last underscore may be the first
// of the next character's escape. LibreOffice also takes fewer digits, if they spell a control character or an underscore.
func beginsEscape(text string) bool {
	rest, ok := strings.CutPrefix(text, "_x")
	if !ok {
		return false
	}
	for at, char := range rest[:min(len(rest), len("0000\uffff"))] {
		if char == '_' || needsEscape(char) {
			code, err := strconv.ParseUint(rest[:at], 16, 16)
			return err == nil && (at == 4 || at < 4 && (code < ' ' || code == '_'))
		}
	}
	return false
}

type workbookZIP struct{ *zip.Writer }

func (z workbookZIP) Create(name string) (io.Writer, error) {
	part, err := z.Writer.Create(name)
	return &unmarker{out: part}, err
}

// An unmarker takes out the markers, which no part of a workbook has for another reason.
type unmarker struct {
	out    io.Writer
	marked bool
	plain  []byte
}

func (u *unmarker) Write(xml []byte) (int, error) {
	u.plain = u.plain[:0]
	for _, char := range xml {
		if u.marked && char == '-' {
			char = '_'
		}
		if u.marked = char == marker && !u.marked; !u.marked {
			u.plain = append(u.plain, char)
		}
	}
	_, err := u.out.Write(u.plain)
	return len(xml), err
}
