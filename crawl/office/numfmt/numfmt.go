// Package numfmt shows numbers as a spreadsheet's format codes say, with English separators and names.
package numfmt

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Format is a parsed code. Its zero value is General.
type Format struct{ sections []section }

// Builtin returns the format that a workbook names by a number alone. Those that follow the reader's regional
// settings become ISO dates, and amounts with no currency sign.
func Builtin(id int) Format {
	if code, ok := builtin[id]; ok {
		return Parse(code)
	}
	if id >= 27 && id <= 36 || id >= 50 && id <= 58 || id >= 71 && id <= 81 { // East Asian and Thai dates and times
		return Format{[]section{{dated: true, iso: true}}}
	}
	return Format{}
}

var builtin = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: "#,##0", 6: "#,##0", 7: "#,##0.00", 8: "#,##0.00", 9: "0%", 10: "0.00%",
	11: "0.00E+00", 12: "# ?/?", 13: "# ??/??", 14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
	18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd hh:mm",
	37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
	41: "#,##0;(#,##0)", 42: "#,##0;(#,##0)", 43: "#,##0.00;(#,##0.00)", 44: "#,##0.00;(#,##0.00)",
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
}

// Number returns what a cell shows for a value and, if that is a date, its ISO form.
// from1904 says that the workbook counts days from 1904.
func (f Format) Number(value float64, from1904 bool) (text, date string) {
	s, signed := f.sectionFor(value)
	switch {
	case s == nil || math.IsInf(value, 0) || math.IsNaN(value):
		return general(value), ""
	case s.dated:
		text, date = s.date(value, from1904)
		return strings.TrimSpace(text), date
	}
	text, isZero := s.number(math.Abs(value))
	if text = strings.TrimSpace(text); value < 0 && signed && !isZero && text != "" {
		text = "-" + text
	}
	return text, ""
}

// sectionFor also reports whether a negative value needs a minus. A section for negative values shows its own sign,
// unless it marks them by colour alone, which text cannot.
func (f Format) sectionFor(value float64) (s *section, signed bool) {
	sections := f.sections[:min(len(f.sections), 3)]
	if n := len(sections); n > 0 && sections[n-1].has(textPlace) {
		sections = sections[:n-1]
	}
	for i := range sections {
		s = &sections[i]
		test := s.condition
		switch {
		case test.relation != "":
		case i == len(sections)-1 && (i != 1 || sections[0].condition.relation != ""):
			return s, !s.marksSign()
		case i == 0 && len(sections) == 2:
			test.relation = ">="
		case i == 0:
			test.relation = ">"
		default:
			test.relation = "<"
		}
		if test.holds(value) {
			onlyNegative := test.relation == "<" && test.bound <= 0 || test.relation == "<=" && test.bound < 0
			return s, !onlyNegative || !s.marksSign() && slices.Equal(s.literals(), sections[0].literals())
		}
	}
	return nil, true
}

// marksSign reports whether a section's literals begin with a sign of their own.
func (s *section) marksSign() bool {
	literals := s.literals()
	return len(literals) > 0 && strings.HasPrefix(literals[0], "-")
}

func (s *section) literals() (all []string) {
	for _, t := range s.tokens {
		if text := strings.TrimSpace(t.text); t.kind == literal && text != "" {
			all = append(all, text)
		}
	}
	return all
}

// Text returns what a cell shows for a string, and whether the format changed it.
func (f Format) Text(value string) (string, bool) {
	const longestDecorated = 1000 // bytes; a code can repeat the text
	n := len(f.sections)
	if n == 0 || len(value) > longestDecorated {
		return value, false
	}
	if last := f.sections[n-1]; n == 4 || last.has(textPlace) {
		var shown strings.Builder
		for _, t := range last.tokens {
			switch t.kind {
			case literal:
				shown.WriteString(t.text)
			case textPlace, generalPlace:
				shown.WriteString(value)
			}
		}
		if text := strings.TrimSpace(shown.String()); text != strings.TrimSpace(value) {
			return text, true
		}
	}
	return value, false
}

// general writes the 15 digits that a spreadsheet keeps.
func general(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', precision-1, 64), 64)
	switch size := math.Abs(rounded); {
	case size == 0:
		return "0"
	case size < 1e-9 || size >= 1e21:
		return strconv.FormatFloat(rounded, 'E', -1, 64)
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
