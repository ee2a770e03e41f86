package secret

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// fewestBoxes is the length of the shortest code that a page takes one character to a field.
const fewestBoxes = 4

// cardShapes are the lengths of the groups in which card numbers are printed.
var cardShapes = [][]int{{4, 4, 4, 4}, {4, 6, 5}, {4, 6, 4}, {4, 4, 4, 4, 3}}

// Filled is one of a page's fields after the owner has typed.
type Filled struct {
	Value string
	// Fresh says that the owner has just typed in it.
	Fresh  bool
	Secret bool
}

// Filled adds what the owner has just put in a page's fields, which are in the page's order. keys is what they typed,
// and before is as for Entered. It returns the indexes of the fields that hold a card number or a code, or a part of one.
func (s *Set) Filled(fields []Filled, keys, before string) (secrets []int) {
	for i, field := range fields {
		if field.Fresh && !field.Secret {
			s.Entered(OrdinaryField, field.Value, before)
		}
		for _, parts := range [][]Filled{cardAt(fields[i:]), codeAt(fields, i, keys)} {
			if !slices.ContainsFunc(parts, func(part Filled) bool { return part.Fresh }) {
				continue
			}
			s.Entered(SecretField, joined(parts), "")
			for j := range parts {
				secrets = append(secrets, i+j)
			}
		}
	}
	return secrets
}

// cardAt gives the first fields if they hold a card number, whole or a group in each.
func cardAt(fields []Filled) []Filled {
	if isCardNumber(fields[0].Value) {
		return fields[:1]
	}
	for _, shape := range cardShapes {
		parts := fields[:min(len(shape), len(fields))]
		if slices.EqualFunc(parts, shape, func(part Filled, length int) bool { return len(part.Value) == length }) && isCardNumber(joined(parts)) {
			return parts
		}
	}
	return nil
}

// codeAt gives the boxes of a code that starts at fields[start]. Quantities of one digit look the same, so a box must be
// known as secret, or the page must have spread the keys over the boxes by itself.
func codeAt(fields []Filled, start int, keys string) []Filled {
	isBox := func(i int) bool { return i >= 0 && i < len(fields) && utf8.RuneCountInString(fields[i].Value) == 1 }
	if isBox(start - 1) {
		return nil
	}
	end := start
	for isBox(end) {
		end++
	}
	boxes := fields[start:end]
	spread := strings.Contains(strings.ToLower(withoutSeparators(keys)), strings.ToLower(joined(boxes)))
	if len(boxes) >= fewestBoxes && (spread || slices.ContainsFunc(boxes, func(box Filled) bool { return box.Secret })) {
		return boxes
	}
	return nil
}

func joined(fields []Filled) string {
	var whole strings.Builder
	for _, field := range fields {
		whole.WriteString(field.Value)
	}
	return whole.String()
}

// Keys is what the owner types with no click, Tab or Enter in between. The page may meanwhile move the focus or empty
// the field, as it does when a code is complete, so there may be several entries in it.
type Keys struct {
	text   []rune
	breaks []keyBreak
}

type keyBreak struct {
	at int
	// again says that the field had been typed in and emptied, as for a second try.
	again bool
}

// Break marks that the next text goes to another field or, with again, to one that has been emptied.
func (k *Keys) Break(again bool) { k.breaks = append(k.breaks, keyBreak{len(k.text), again}) }

// Add appends text.
func (k *Keys) Add(text string) { k.text = append(k.text, []rune(text)...) }

// Backspace removes the last character.
func (k *Keys) Backspace() {
	k.text = k.text[:max(0, len(k.text)-1)]
	k.breaks = slices.DeleteFunc(k.breaks, func(b keyBreak) bool { return b.at >= len(k.text) })
}

func (k *Keys) String() string { return string(k.text) }

// Keyed is Entered for the whole of keys and for each entry in it. Characters that went to a field each are a code.
func (s *Set) Keyed(field Field, keys Keys, before string) {
	s.Entered(field, keys.String(), before)
	var code []rune
	endCode := func() {
		if len(code) >= fewestBoxes {
			s.Typed(string(code))
		}
		code = nil
	}
	start := 0
	for _, end := range slices.Concat(keys.breaks, []keyBreak{{len(keys.text), true}}) {
		if entry := keys.text[start:end.at]; len(entry) == 1 {
			code = append(code, entry[0])
		} else {
			endCode()
			s.Entered(field, string(entry), before)
		}
		if start = end.at; end.again {
			endCode()
		}
	}
}

func withoutSeparators(text string) string {
	return strings.NewReplacer(" ", "", "-", "").Replace(text)
}

// cardGroupings gives the ways in which a page may write a card number. A space also matches no space.
func cardGroupings(number string) (all []string) {
	digits := withoutSeparators(number)
	for _, shape := range cardShapes {
		var groups []string
		rest := digits
		for _, length := range shape {
			if len(rest) >= length {
				groups, rest = append(groups, rest[:length]), rest[length:]
			}
		}
		if len(groups) == len(shape) && rest == "" {
			all = append(all, strings.Join(groups, " "), strings.Join(groups, "-"))
		}
	}
	return append(all, digits)
}

// isCardNumber reports whether text is 14 to 19 digits, perhaps in groups, that pass Luhn's check. Thirteen digits are
// more often a barcode.
func isCardNumber(text string) bool {
	digits := withoutSeparators(text)
	if len(digits) < 14 || len(digits) > 19 || strings.Trim(digits, "0123456789") != "" {
		return false
	}
	sum := 0
	for i, digit := range digits {
		value := int(digit-'0') << ((len(digits) - 1 - i) % 2)
		sum += value/10 + value%10
	}
	return sum%10 == 0
}
