package value_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
)

// Fields, as properties of a schema.
const (
	price    = `"price":{"type":"number"}`
	priceAs  = `"price":{"type":"string"}`
	currency = `"currency":{}`
	count    = `"count":{"type":"number"}`
	day      = `"at":{"format":"date"}`
	moment   = `"at":{"format":"date-time"}`
	minutes  = `"total_time":{"type":"integer"}`
	period   = `"at":{"format":"duration"}`
	inStock  = `"in_stock":{"type":"boolean"}`
	stock    = `"availability":{"enum":["OutOfStock","InStock"]}`
	link     = `"at":{"format":"uri"}`
)

func fieldOf(t testing.TB, property string) *shape.Field {
	root, err := shape.Compile([]byte(`{"properties":{` + property + `}}`))
	require.NoError(t, err)
	return root.Fields[0]
}

func readerOf(t testing.TB, lang string) value.Reader {
	doc, err := dom.ParseString(`<html lang="`+lang+`">`, "https://shop.example/a/")
	require.NoError(t, err)
	return value.NewReader(doc)
}

func TestRead(t *testing.T) {
	for _, c := range []struct{ field, lang, text, want string }{ // want is "" for no value
		{price, "", "1.299,00 €", "1299"}, {price, "", "$1,299.00", "1299"}, {price, "", "1 299 kr", "1299"}, {price, "", "CHF 1'299.–", "1299"},
		{price, "en", "€1.299", "1299"}, {price, "de", "1,299 €", "1299"}, {price, "", "₹1,29,900.50", "129900.5"}, {price, "", "2 for $15", "15"},
		{price, "", "$.99", "0.99"}, {price, "", "Rs.499", "499"}, {price, "", "$1.2M", "1200000"}, {price, "", "41,5", "41.5"}, {price, "", "1,980円", "1980"},
		{price, "", "20% off", ""}, {price, "", "1.2.3", ""}, {`"price_cents":{"type":"integer"}`, "", "$19.99", "1999"},
		{priceAs, "", "from $1,299.00 each", "$1,299.00"},
		{currency, "", "12 zł", "PLN"}, {currency, "sv-SE", "12 kr", "SEK"}, {currency, "", "12 kr", ""}, {currency, "", "$5 CAD", "CAD"}, {currency, "", "eur", "EUR"},
		{count, "de", "1.299", "1299"}, {count, "en", "1.299", "1.299"}, {count, "de", "1,299", "1.299"}, {count, "", "−4.5 °C", "-4.5"}, {count, "", "1.2k stars", "1200"},
		{count, "", "9007199254740993", "9007199254740993"}, {count, "", "1 1/2 cups", "1.5"}, {count, "", "2½", "2.5"}, {count, "", "4.5/5", "4.5"}, {count, "", "4/5", "4"},
		{`"height_cm":{"type":"number"}`, "", `6' 5"`, "195.58"}, {`"height_cm":{"type":"number"}`, "", "6-5", ""}, {`"weight_kg":{"type":"number"}`, "", "2 m", ""},
		{`"weight_kg":{"type":"number"}`, "", "2 kg (4.4 lb)", "2"},
		{day, "", "17.10.2026", "2026-10-17"}, {day, "", "Saturday, October 17th, 2026", "2026-10-17"}, {day, "", "17 de octubre de 2026", "2026-10-17"},
		{day, "", "17. Okt. 2026", "2026-10-17"}, {day, "", "2026年10月17日", "2026-10-17"}, {day, "", "10/17/26", "2026-10-17"}, {day, "", "17-OCT-2026", "2026-10-17"},
		{day, "", "03/04/2026", ""}, {day, "en-US", "03/04/2026", "2026-03-04"}, {day, "en-AU", "03/04/2026", "2026-04-03"},
		{day, "", "31.02.2026", ""}, {day, "", "1999", ""}, {day, "", "October 2026", ""}, {day, "", "v1.2.26", ""}, {day, "", "Oct 17, 10:30", ""},
		{moment, "", "2026-10-17T08:30:15.250-0330", "2026-10-17T08:30:15-03:30"}, {moment, "", "Oct 17, 2026 at 12:05 a.m. EDT", "2026-10-17T00:05:00-04:00"},
		{moment, "", "Sat, 17 Oct 2026 08:30:00 GMT", "2026-10-17T08:30:00Z"},
		{minutes, "", "PT1H30M", "90"}, {minutes, "", "P0Y0M0DT0H20M0.000S", "20"}, {minutes, "", "1 hour and 30 mins", "90"}, {minutes, "fr", "1h30", "90"},
		{minutes, "de", "1½ Std.", "90"}, {minutes, "", "20-25 min", "25"}, {minutes, "", "45", "45"}, {minutes, "", "PT0M", ""}, {minutes, "", "overnight", ""},
		{`"duration_seconds":{"type":"integer"}`, "", "1:02:03", "3723"}, {period, "", "2 hours 5 sec", "PT2H0M5S"},
		{inStock, "", "https://schema.org/InStock", "true"}, {inStock, "", "Not in stock", "false"}, {inStock, "", "Nicht verfügbar", "false"}, {inStock, "", "Ask us", ""},
		{inStock, "", "0 in stock", "false"}, {inStock, "", "Only 3 left", "true"},
		{`"wifi":{"type":"boolean"}`, "", "Oui", "true"}, {`"wifi":{"type":"boolean"}`, "", "Optional", ""},
		{stock, "", "Sold out", "OutOfStock"}, {stock, "", "In stock (3 left)", "InStock"},
		{`"type":{"enum":["full_time","part_time"]}`, "", "Full-Time, on site", "full_time"}, {`"type":{"enum":["full_time","part_time"]}`, "", "Full time or part time", ""},
		{link, "", "../b.pdf", "https://shop.example/b.pdf"}, {link, "", "javascript:go('/a')", ""}, {link, "", "Click here.", ""},
		{`"phone":{}`, "", "Call +44 (0)20 7946 0000 today", "+44 (0)20 7946 0000"}, {`"phone":{}`, "", "2026-10-17", ""},
		{`"isbn13":{}`, "", "0-306-40615-2 / 978-0-306-40615-7", "978-0-306-40615-7"}, {`"email":{}`, "", "mailto:a@b.example", "a@b.example"},
		{`"price":{"type":["number","string"]}`, "", "On request", "On request"},
		{`"sku":{"type":["integer","string"]}`, "", "AB-12", "AB-12"}, {`"sku":{"type":["integer","string"]}`, "", "00123", "00123"},
		{`"sku":{"type":["integer","string"]}`, "", "123", "123"}, {`"isbn":{"type":["integer","string"]}`, "", "978-0-306-40615-7", "978-0-306-40615-7"},
	} {
		t.Run(c.text, func(t *testing.T) {
			got := ""
			if v, ok := readerOf(t, c.lang).Read(fieldOf(t, c.field), c.text); ok {
				got = fmt.Sprint(v)
			}
			assert.Equal(t, c.want, got, c.field)
		})
	}
}

func TestAPriceSurvivesAnyLocalesFormatting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		amount := float64(rapid.IntRange(1, 1e10).Draw(t, "cents")) / 100
		tag := rapid.SampledFrom([]string{"en", "de", "fr", "de-CH", "sv", "en-IN"}).Draw(t, "locale")
		text := message.NewPrinter(language.MustParse(tag)).Sprintf("%.2f €", amount)
		prices := value.Prices(text, value.Locale{})
		require.Len(t, prices, 1, text)
		assert.Equal(t, amount, value.Numeral{Value: prices[0].Amount}.Float(), text)
	})
}

func TestADateSurvivesAnyUnambiguousLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := time.Unix(rapid.Int64Range(0, 3e9).Draw(t, "seconds"), 0).UTC()
		text := want.Format(rapid.SampledFrom([]string{time.RFC3339, time.RFC1123, "January 2, 2006", "2 Jan 2006", "2.1.2006", "2006/01/02"}).Draw(t, "layout"))
		got, ok := value.FindDate("Posted "+text+" by Ann", value.Locale{})
		require.True(t, ok, text)
		assert.Equal(t, want.Format(time.DateOnly), got.Day(), text)
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"CHF 1'299.–", "$5 CAD -.5", "17 octobre 2026 à 8:30 +02:00", "1½ h 20", "PT1.5H", "(555) 010-0100", "2 1/2", "\xff€"} {
		f.Add(seed)
	}
	var fields []*shape.Field
	for _, property := range []string{price, priceAs, currency, count, day, moment, minutes, period, inStock, stock, link, `"published":{}`, `"phone":{}`, `"isbn":{}`} {
		fields = append(fields, fieldOf(f, property))
	}
	readers := []value.Reader{readerOf(f, ""), readerOf(f, "de")}
	f.Fuzz(func(t *testing.T, text string) {
		for _, reader := range readers {
			for _, field := range fields {
				if v, ok := reader.Read(field, text); ok {
					_, err := json.Marshal(v)
					require.NoError(t, err)
					require.True(t, field.Accepts(v))
				}
			}
		}
	})
}
