package markup

import (
	"fmt"
	"strconv"
	"strings"
)

// Numerals is a way to count, named by how it writes one. OpenDocument and HTML name them so too.
type Numerals string

// The ways to count. Any other is written as Decimal.
const (
	Decimal       Numerals = "1"
	TwoDigits     Numerals = "01"
	LowerLetters  Numerals = "a"
	UpperLetters  Numerals = "A"
	LowerRoman    Numerals = "i"
	UpperRoman    Numerals = "I"
	LowerCyrillic Numerals = "а"
	UpperCyrillic Numerals = "А"
	Circled       Numerals = "①"
	Chinese       Numerals = "一"
)

// Format writes n.
func (s Numerals) Format(n int) string {
	const largestSpelt = 3999
	if n < 1 || n > largestSpelt {
		return strconv.Itoa(n)
	}
	switch s {
	case TwoDigits:
		return fmt.Sprintf("%02d", n)
	case LowerLetters:
		return letters(n, "abcdefghijklmnopqrstuvwxyz")
	case LowerCyrillic:
		return letters(n, "абвгдежзиклмнопрстуфхцчшщыэюя")
	case LowerRoman:
		return roman(n)
	case UpperLetters, UpperCyrillic, UpperRoman:
		return strings.ToUpper(Numerals(strings.ToLower(string(s))).Format(n))
	case Circled:
		if n <= 20 {
			return string('①' + rune(n-1))
		}
	case Chinese:
		if n < 100 {
			return chinese(n)
		}
	}
	return strconv.Itoa(n)
}

// letters counts a to z, then aa, bb and so on.
func letters(n int, alphabet string) string {
	all := []rune(alphabet)
	return strings.Repeat(string(all[(n-1)%len(all)]), (n-1)/len(all)+1)
}

func roman(n int) string {
	values := [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	var text string
	for i, sign := range [...]string{"m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"} {
		text += strings.Repeat(sign, n/values[i])
		n %= values[i]
	}
	return text
}

func chinese(n int) string {
	digits := [...]string{"", "一", "二", "三", "四", "五", "六", "七", "八", "九"}
	switch {
	case n < 10:
		return digits[n]
	case n < 20:
		return "十" + digits[n%10]
	}
	return digits[n/10] + "十" + digits[n%10]
}
