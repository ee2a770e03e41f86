package value

import (
	"encoding/json"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Price is an amount with its currency mark, found at text[Start:End].
type Price struct {
	Amount     json.Number
	Currency   string // ISO 4217; "" when the mark is shared, as "kr" is, and the locale does not settle it
	Start, End int
}

// currencyMarks maps each mark to its code. Shared marks map to "" and are in regionalCurrency.
var currencyMarks = sync.OnceValue(func() map[string]string {
	marks := map[string]string{
		"$": "", "kr": "", "Kr": "", "¥": "", "￥": "", "R": "ZAR", "€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₩": "KRW", "₺": "TRY",
		"₴": "UAH", "₪": "ILS", "₫": "VND", "đ": "VND", "฿": "THB", "₱": "PHP", "₦": "NGN", "円": "JPY", "元": "CNY", "원": "KRW",
		"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "R$": "BRL", "S$": "SGD", "HK$": "HKD", "MX$": "MXN", "NT$": "TWD",
		"zł": "PLN", "Kč": "CZK", "Ft": "HUF", "lei": "RON", "Lei": "RON", "лв": "BGN", "руб": "RUB", "р": "RUB", "грн": "UAH", "TL": "TRY",
		"Fr": "CHF", "SFr": "CHF", "Rs": "INR", "Rp": "IDR", "RM": "MYR", "Euro": "EUR", "euro": "EUR", "euros": "EUR", "Eur": "EUR", "dollars": "",
		"₸": "KZT", "тг": "KZT", "₾": "GEL", "֏": "AMD", "₼": "AZN", "৳": "BDT", "Tk": "BDT", "₡": "CRC", "₵": "GHS", "₲": "PYG", "KSh": "KES", "Ksh": "KES",
		"din": "RSD", "дин": "RSD", "ден": "MKD", "kn": "HRK", "рублей": "RUB", "Руб": "RUB", "Грн": "UAH", "ZŁ": "PLN", "บาท": "THB", "DH": "MAD", "Dhs": "AED", "VNĐ": "VND",
	}
	for code := range strings.FieldsSeq(`USD EUR GBP CHF JPY CNY CAD AUD NZD SEK NOK DKK ISK PLN CZK HUF RON BGN RUB UAH TRY INR PKR BDT LKR BRL MXN ARS
		CLP COP PEN ZAR NGN KES EGP MAD AED SAR QAR KWD ILS KRW SGD HKD TWD THB MYR IDR PHP VND RSD BYN KZT GEL HRK BAM MKD MDL UYU TND DZD JOD OMR BHD NPR GHS`) {
		marks[code] = code
	}
	return marks
})

func regionalCurrency(mark, region string) string {
	switch strings.ToLower(mark) {
	case "$", "dollars":
		return map[string]string{"": "USD", "us": "USD", "ca": "CAD", "au": "AUD", "nz": "NZD", "sg": "SGD", "hk": "HKD", "mx": "MXN", "ar": "ARS", "cl": "CLP"}[region]
	case "kr":
		return map[string]string{"se": "SEK", "no": "NOK", "dk": "DKK", "is": "ISK"}[region]
	}
	return map[string]string{"jp": "JPY", "cn": "CNY"}[region]
}

// Prices finds the amounts in text that carry a currency mark, in order.
func Prices(text string, l Locale) []Price {
	var found []Price
	taken := 0 // each currency mark belongs to only one amount
	numerals := Numerals(text, forMoney(text, l))
	for i, n := range numerals {
		p := Price{Amount: n.Value, Start: n.Start, End: skipDashCents(text, n.End)}
		mark, start := markBefore(text[taken:max(taken, n.Start)])
		if mark != "" {
			p.Start = taken + start
		} else if after, size := markAfter(text[p.End:]); after != "" {
			mark, p.End = after, p.End+size
		} else if i+1 < len(numerals) && listed(strings.TrimSpace(text[n.End:max(n.End, numerals[i+1].Start)]), "- – —") && n.Float() < numerals[i+1].Float() && 10*n.Float() > numerals[i+1].Float() {
			mark, _ = markAfter(text[numerals[i+1].End:]) // "10 – 20 €"
		}
		if mark == "" || n.Value[0] == '-' {
			continue
		}
		p.Currency = currencyOf(mark, l)
		if code, size := markAfter(text[p.End:]); len(code) == 3 && code == currencyMarks()[code] && !HasDigit(text[p.End+size:]) {
			p.Currency = code // "$5 CAD"
		}
		found, taken = append(found, p), p.End
	}
	return found
}

// forMoney adjusts a locale so that "1.299 €" is read as thousands whatever the page's language, since prices
// seldom have three decimals.
func forMoney(text string, l Locale) Locale {
	if l.Decimal != '.' || strings.Contains(text, "€") {
		l.Decimal = '?'
	}
	return l
}

// IsCurrencyMark reports whether text is a currency's symbol or code, and nothing else.
func IsCurrencyMark(text string) bool {
	_, ok := currencyMarks()[strings.ReplaceAll(strings.TrimSuffix(text, "."), " ", "")]
	return ok
}

// CurrencyIn returns the ISO code of a currency mark, or of the first price in text.
func CurrencyIn(text string, l Locale) (string, bool) {
	if _, ok := currencyMarks()[strings.ToUpper(text)]; ok {
		code := currencyOf(strings.ToUpper(text), l)
		return code, code != ""
	}
	if prices := Prices(text, l); len(prices) > 0 {
		return prices[0].Currency, prices[0].Currency != ""
	}
	return "", false
}

func currencyOf(mark string, l Locale) string {
	if code := currencyMarks()[mark]; code != "" {
		return code
	}
	return regionalCurrency(mark, l.Region)
}

func skipDashCents(text string, i int) int {
	if i < len(text) && strings.IndexByte(".,:", text[i]) >= 0 {
		if rest := strings.TrimLeft(text[i+1:], "-–—"); len(rest) < len(text)-i-1 {
			return len(text) - len(rest)
		}
	}
	return i
}

func markBefore(text string) (mark string, start int) {
	text = strings.TrimSuffix(strings.TrimRight(text, " \u00a0\u202f"), ".")
	symbol := ""
	if r, size := utf8.DecodeLastRuneInString(text); unicode.Is(unicode.Sc, r) {
		symbol = text[len(text)-size:]
	}
	word := len(strings.TrimRightFunc(text[:len(text)-len(symbol)], unicode.IsLetter))
	for _, mark := range []string{text[word:], symbol} {
		if _, ok := currencyMarks()[mark]; ok {
			return mark, len(text) - len(mark)
		}
	}
	return "", 0
}

func markAfter(text string) (mark string, size int) {
	rest := strings.TrimLeft(text, " \u00a0\u202f")
	mark = wordAt(rest)
	if r, size := utf8.DecodeRuneInString(rest); unicode.Is(unicode.Sc, r) || r == '円' || r == '元' || r == '원' {
		mark = rest[:size]
	}
	size = len(text) - len(rest) + len(mark)
	_, ok := currencyMarks()[mark]
	leadsNext := size < len(text) && isDigit(text[size]) // "2 $15"
	if !ok || mark == "R" || leadsNext {
		return "", 0
	}
	return mark, size
}
