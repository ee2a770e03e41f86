package value

import (
	"strings"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A unit is a size on one of the scales: grams, millimetres, months, square metres or millilitres.
type unit struct {
	scale string
	size  float64
}

func unitNamed(word string) (unit, bool) {
	for _, u := range []struct {
		names string
		unit
	}{
		{"mg", unit{"mass", 0.001}}, {"g gr gram grams gramm", unit{"mass", 1}}, {"kg kgs kilo kilogram kilograms", unit{"mass", 1000}},
		{"oz ounce ounces", unit{"mass", 28.349523125}}, {"lb lbs pound pounds", unit{"mass", 453.59237}},
		{"mm millimeter millimetre", unit{"length", 1}}, {"cm centimeter centimetre", unit{"length", 10}}, {"m meter meters metre metres", unit{"length", 1000}},
		{"km kilometer kilometre", unit{"length", 1e6}}, {"in inch inche inches", unit{"length", 25.4}}, {"ft foot feet", unit{"length", 304.8}}, {"mi mile miles", unit{"length", 1609344}},
		{"month months monate mois", unit{"term", 1}}, {"year years yr yrs jahr jahre ans", unit{"term", 12}},
		{"ml", unit{"volume", 1}}, {"cl", unit{"volume", 10}}, {"l liter liters litre litres", unit{"volume", 1000}},
	} {
		if listed(word, u.names) {
			return u.unit, true
		}
	}
	return unit{}, false
}

// IsUnit reports whether word is a unit of measure that values are converted from.
func IsUnit(word string) bool {
	_, ok := unitNamed(strings.ToLower(word))
	return ok
}

// inWantedUnit converts the first of the numerals to the unit that ends a field's name, as
// in "weight_kg", adding up "6 ft 5 in". It fails when the text is in a unit of another scale.
func inWantedUnit(t *vocab.Term, text string, numerals []Numeral) (amount float64, applies, ok bool) {
	space := strings.LastIndexByte(t.Key, ' ')
	want, named := unitNamed(t.Key[space+1:])
	if space < 0 || !named || len(numerals) == 0 {
		return 0, false, false
	}
	var last unit
	for i, n := range numerals {
		rest := strings.TrimLeft(text[n.End:], " -")
		have, known := unitNamed(strings.ToLower(wordAt(rest)))
		if mark := map[byte]string{'\'': "ft", '"': "in"}; rest != "" && mark[rest[0]] != "" {
			have, known = unitNamed(mark[rest[0]])
		}
		if i == 0 && !known {
			return 0, len(numerals) > 1, false // a bare number is taken to be in the unit already
		}
		if !known || have.scale != want.scale || i > 0 && (have.size >= last.size || !adjoins(text[numerals[i-1].End:n.Start])) {
			break
		}
		amount, last = amount+n.Float()*have.size/want.size, have
	}
	return amount, true, last.size > 0
}

// adjoins reports whether nothing but a unit stands between two numbers, unlike in "2 kg (4.4 lb)".
func adjoins(gap string) bool {
	return len(gap) <= len(" feet ") && !strings.ContainsAny(gap, "(/x×|-–")
}
