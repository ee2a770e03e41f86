package query

import (
	"strconv"
	"strings"
)

// Decimal is the exact value of a JSON number: Digits times ten to the Exponent. Equal numbers give equal Decimals.
type Decimal struct {
	Negative bool
	// Digits has no zero at either end, and is empty for zero.
	Digits   string
	Exponent int64
}

// ParseDecimal reads a JSON number. An exponent beyond 32 bits counts as the nearest within them.
func ParseDecimal(number string) Decimal {
	unsigned, negative := strings.CutPrefix(number, "-")
	mantissa, power, _ := strings.Cut(strings.ToLower(unsigned), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponent, _ := strconv.ParseInt(power, 10, 32)
	all := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(all, "0")
	if significant == "" {
		return Decimal{}
	}
	return Decimal{negative, significant, exponent + int64(len(all)-len(significant)-len(fraction))}
}

// Magnitude is the number of digits before the point. It is negative if zeros follow the point.
func (d Decimal) Magnitude() int64 { return int64(len(d.Digits)) + d.Exponent }

// Int64 returns the number, if it is an integer that fits.
func (d Decimal) Int64() (int64, bool) {
	if d.Exponent < 0 || d.Magnitude() > 19 {
		return 0, false
	}
	n, err := strconv.ParseInt(d.sign()+"0"+d.Digits+strings.Repeat("0", int(d.Exponent)), 10, 64)
	return n, err == nil
}

// Float64 returns the number, if a float64 prints as the same one and no neighbouring integer gives that float too.
func (d Decimal) Float64() (float64, bool) {
	f, err := strconv.ParseFloat(d.String(), 64)
	return f, err == nil && f > -(1<<53) && f < 1<<53 && ParseDecimal(strconv.FormatFloat(f, 'e', -1, 64)) == d
}

func (d Decimal) String() string {
	return d.sign() + "0" + d.Digits + "e" + strconv.FormatInt(d.Exponent, 10)
}

func (d Decimal) sign() string {
	if d.Negative {
		return "-"
	}
	return ""
}
