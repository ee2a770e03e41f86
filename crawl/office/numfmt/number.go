package numfmt

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// precision is how many decimal digits of a number a spreadsheet keeps.
const precision = 15

// number shows a value that is not negative, and reports whether it was rounded to zero.
func (s *section) number(value float64) (text string, isZero bool) {
	if !s.has(digit) {
		return s.withoutDigits(value), !s.has(generalPlace)
	}
	// One slash makes a fraction. Several are literal, as in "00/00/0000".
	if bar := indexOf(s.tokens, slash); bar < len(s.tokens) && !slices.Contains(s.tokens[bar+1:], s.tokens[bar]) {
		if text, ok := fraction(s.tokens[:bar], s.tokens[bar+1:], value); ok {
			return text, false
		} else if countDigits(s.tokens[bar:]) > 0 {
			return general(value), false
		}
	}
	end := indexOf(s.tokens, exponent)
	dot := indexOf(s.tokens[:end], point)
	wholePart, decimalPart := s.tokens[:dot], s.tokens[dot:end]
	shift, grouped := scale(s.tokens[:end], dot)
	var suffix string
	if end < len(s.tokens) {
		power := powerOf(value, max(countDigits(wholePart), 1))
		shift -= power
		suffix = "E" + sign(power, s.tokens[end].text) + fillWhole(s.tokens[end+1:], strconv.Itoa(max(power, -power)), false)
	}
	whole, decimals := round(value, shift, countDigits(decimalPart))
	return fillWhole(wholePart, whole, grouped) + fillDecimals(decimalPart, decimals) + suffix, strings.Trim(whole+decimals, "0") == ""
}

func (s *section) withoutDigits(value float64) string {
	var text strings.Builder
	for _, t := range s.tokens {
		if t.kind == generalPlace {
			text.WriteString(general(value))
		} else {
			text.WriteString(t.text)
		}
	}
	return text.String()
}

func countDigits(tokens []token) (n int) {
	for _, t := range tokens {
		if t.kind == digit {
			n++
		}
	}
	return n
}

// scale returns the power of ten by which percent signs and trailing commas multiply, and whether commas group digits.
func scale(tokens []token, dot int) (shift int, grouped bool) {
	for i, t := range tokens {
		switch {
		case t.kind == percent:
			shift += 2
		case t.kind != comma || countDigits(tokens[:i]) == 0:
		case i < dot && countDigits(tokens[i:dot]) > 0:
			grouped = true
		case tokens[i-1].kind == digit || tokens[i-1].kind == comma:
			shift -= 3
		}
	}
	return shift, grouped
}

// powerOf returns the exponent of a value in scientific form, as a multiple of step.
func powerOf(value float64, step int) int {
	_, power := digitsOf(value)
	return int(math.Floor(float64(power)/float64(step))) * step
}

func sign(power int, code string) string {
	if power < 0 {
		return "-"
	}
	return strings.TrimPrefix(code[1:], "-")
}

func digitsOf(value float64) (digits string, power int) {
	mantissa, tail, _ := strings.Cut(strconv.FormatFloat(value, 'e', precision-1, 64), "e")
	power, _ = strconv.Atoi(tail)
	return mantissa[:1] + mantissa[2:], power
}

// round multiplies by 10^shift and rounds half up. It works on decimal digits, so that 1.005 gives 1.01.
// whole has no leading zeros.
func round(value float64, shift, places int) (whole, decimals string) {
	digits, power := digitsOf(value)
	var kept string
	if n := power + 1 + shift + places; n >= len(digits) {
		kept = digits + strings.Repeat("0", n-len(digits))
	} else if n >= 0 {
		units, _ := strconv.ParseInt("0"+digits[:n], 10, 64)
		if digits[n] >= '5' {
			units++
		}
		kept = strconv.FormatInt(units, 10)
	}
	kept = strings.Repeat("0", max(places-len(kept), 0)) + kept
	return strings.TrimLeft(kept[:len(kept)-places], "0"), kept[len(kept)-places:]
}

// fillWhole puts digits in their places from the right. The first place takes all that are left.
func fillWhole(tokens []token, digits string, grouped bool) string {
	var pieces []string
	written, first := 0, indexOf(tokens, digit)
	put := func(d string) {
		if grouped && written > 0 && written%3 == 0 {
			d += ","
		}
		pieces, written = append(pieces, d), written+1
	}
	for i, t := range slices.Backward(tokens) {
		switch {
		case t.kind == comma:
		case t.kind != digit:
			pieces = append(pieces, t.text)
		case digits == "" && t.text == "0":
			put("0")
		default:
			for more := digits != ""; more; more = digits != "" && i == first {
				put(digits[len(digits)-1:])
				digits = digits[:len(digits)-1]
			}
		}
	}
	slices.Reverse(pieces)
	return strings.Join(pieces, "") + digits
}

// fillDecimals has a digit for each place. It drops the trailing zeros that are optional, and a point with none after it.
func fillDecimals(tokens []token, digits string) string {
	var text string
	needed := false
	for _, t := range slices.Backward(tokens) {
		switch t.kind {
		case digit:
			last := digits[len(digits)-1:]
			digits = digits[:len(digits)-1]
			if needed = needed || last != "0" || t.text == "0"; needed {
				text = last + text
			}
		case comma:
		default:
			if t.kind != point || needed || countDigits(tokens) == 0 {
				text = t.text + text
			}
		}
	}
	return text
}

// fraction shows a value by the tokens on either side of a slash. It reports false if they make no fraction.
func fraction(before, after []token, value float64) (string, bool) {
	const largest = 1e12 // so that the numerator is exact
	var below string
	for len(after) > 0 && after[0].text != "" && strings.Trim(after[0].text, "0123456789#?") == "" {
		below, after = below+after[0].text, after[1:]
	}
	if below == "" || value > largest || len(before) == 0 || before[len(before)-1].kind != digit {
		return "", false
	}
	for len(before) > 0 && before[len(before)-1].kind == digit {
		before = before[:len(before)-1]
	}
	denominator, _ := strconv.Atoi(below)
	if denominator <= 0 || denominator > 1e6 {
		denominator = nearestDenominator(value-math.Floor(value), int(math.Pow10(min(len(below), 3)))-1)
	}
	numerator, whole := int(math.Round(value*float64(denominator))), ""
	if countDigits(before) > 0 {
		if numerator%denominator == 0 {
			return fillWhole(before, strconv.Itoa(numerator/denominator), false) + fillWhole(after, "", false), true
		}
		whole, numerator = strings.TrimLeft(strconv.Itoa(numerator/denominator), "0"), numerator%denominator
	}
	return fillWhole(before, whole, false) + strconv.Itoa(numerator) + "/" + strconv.Itoa(denominator) + fillWhole(after, "", false), true
}

func nearestDenominator(part float64, most int) int {
	best, least := 1, 1.0
	for d := 1; d <= most; d++ {
		if miss := math.Abs(part - math.Round(part*float64(d))/float64(d)); miss < least-1e-12 {
			best, least = d, miss
		}
	}
	return best
}
