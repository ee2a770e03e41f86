package value_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema/value"
)

// runTable checks lines of "language | text | value", where "-" is no value. Several fields have their
// values parted by spaces.
func runTable(t *testing.T, table string, properties ...string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		cells := strings.Split(line, "|")
		lang, text, want := strings.TrimSpace(cells[0]), strings.TrimSpace(cells[1]), strings.TrimSpace(cells[2])
		var got []string
		for _, property := range properties {
			v, ok := readerOf(t, lang).Read(fieldOf(t, property), text)
			if !ok {
				v = "-"
			}
			got = append(got, fmt.Sprint(v))
		}
		assert.Equal(t, want, strings.Join(got, " "), "%s: %s", lang, text)
	}
}

const scaledPrices = `
	en | $1.35 million | 1350000
	en | $61K | 61000
	en | $1.35-million | 1350000
	en | ₹6 LPA | 600000
	de | 350 T€ | 350000
	nl | € 450.000 k.k. | 450000
	es | $1,200 M.N. | 1200
	es | $1,200 MN | 1200
	en | $40 M/L | 40
	en | ₹499 L | 499
	fr | 249,€99 | 249.99
	en | $61 K | 61000
	en | €2.4M | 2400000
	en | £5m | 5000000
	en | $1.1bn | 1100000000
	en | $4.35B | 4350000000
	en | USD 2.5 mn | 2500000
	en | €1.250 million | 1250000
	en | $8.2 trillion | 8200000000000
	en | ₹ 8.5 Lakh | 850000
	en | ₹85 L | 8500000
	en | ₹1.2 Cr | 12000000
	en | Rs. 1 crore 20 lakh | 12000000
	en | ₹2 lakh crore | 2000000000000
	de | 1,2 Mio. € | 1200000
	de | 3,5 Mrd. Euro | 3500000000
	de | 450 Tsd. € | 450000
	de | 450 TEUR | 450000
	fr | 2,4 M€ | 2400000
	fr | 45 k€ | 45000
	fr | 1,5 million d’euros | 1500000
	fr | 2 billions € | 2000000000000
	pl | 450 tys. zł | 450000
	pl | 1,25 mln zł | 1250000
	ru | 12,5 млн ₽ | 12500000
	ru | 850 тыс. руб. | 850000
	es | 450 mil € | 450000
	es | 2 millones de euros | 2000000
	es | 3 mil millones € | 3000000000
	en | R$ 450 mil | 450000
	pt | R$ 1,2 mi | 1200000
	cs | 5,9 mil. Kč | 5900000
	en | $450 mil | -
	id | Rp 1,2 M | 1200000000
	id | Rp 850 jt | 850000000
	sv | 2,5 mkr | 2500000
	vi | 2 tỷ 500 triệu đồng | 2500000000
	th | 3.5 ล้านบาท | 3500000
	fa | ۲ میلیارد و ۵۰۰ میلیون تومان | 2500000000
	ja | 3,480万円 | 34800000
	ja | 1億2,000万円 | 120000000
	ja | 1億2千万円(税込) | 120000000
	ja | 1万2800円 | 12800
	ja | ３，４８０万円 | 34800000
	zh | ¥1.5亿 | 150000000
	zh | 328 万元 | 3280000
	zh | 1万5元 | -
	zh-TW | 1,280萬元 | 12800000
	ko | 3억 5,000만원 | 350000000
	ko | 1만 2천원 | 12000
	en | $5 m² | 5
	en | $5/m | 5
	en | $20/mo | 20
	en | $20 month | 20
	en | €5 M size | 5
	en | £12.99 M | 12.99
	en | $12 K-Cups | 12
	en | $9 B&B | 9
	en | $5 T-shirt | 5
	en | $5 L | 5
	en | $299 4K TV | 299
	en | Cable 5m € 12 | 12
	en | $3 12 kg | 3
	zh | ¥25 千克 | 25
	en | $5 - 20% off | 5
	en | $19 - 24 pack | 19
	de | Größe 2 - 30 € | 30`

const splitPrices = `
	fr | 249€99 | 249.99
	en | 249€99 | 249.99
	fr | 1 249 € 99 | 1249.99
	fr | 249 €99 TTC | 249.99
	fr | 249€,99 | 249.99
	fr | 249€99 au lieu de 299€99 | 249.99
	fr-CA | 24$99 | 24.99
	fr | 249€⁹⁹ | 249.99
	fr | 249⁹⁹ € | 249.99
	fr | 249 ,75 € | 249.75
	fr | ,75 € | 0.75
	de | -,75 € | 0.75
	de | 249,- € | 249
	en | $24⁹⁹ | 24.99
	en | $1,024⁰⁵ | 1024.05
	en | $24¹ | 24
	en | $24.50¹² | 24.5
	fr | 249€ 12 en stock | 249
	fr | 249€ 20% | 249
	fr | 59 € 49 € | 59
	en | 2 €15 | 15
	en-GB | 85p | 0.85
	en-GB | Only 85p each | 0.85
	en | 85p | 0.85
	en-GB | £1.50p | 1.5
	en | 79¢ | 0.79
	de | 99 ct | 0.99
	de | 50 Cent | 0.5
	en-GB | 1080p | -
	en-GB | 720p | -
	en | 24 ct box | -
	ja | ￥１，９８０ | 1980
	ar | ١٢٥ ر.س | 125
	ar | ١٬٢٥٠٫٥٠ د.إ | 1250.5
	ar | ر.س 99.50 | 99.5
	ar | ١٢٫٥٠٠ د.ك | 12.5
	fa | ۱۲٬۵۰۰ تومان | 12500
	hi | ₹१,२९९ | 1299
	bn | ৳১২০ | 120
	th | ๑,๒๕๐ บาท | 1250`

func TestAmounts(t *testing.T) {
	runTable(t, scaledPrices+splitPrices, price)
}

func TestAPriceReadsTheSameWhenCutFromItsText(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(scaledPrices + splitPrices)) {
		cells := strings.Split(line, "|")
		reader, text := readerOf(t, strings.TrimSpace(cells[0])), strings.TrimSpace(cells[1])
		if prices := value.Prices(text, reader.Locale); len(prices) > 0 && prices[0].Amount != "" {
			v, ok := reader.Read(fieldOf(t, price), text[prices[0].Start:prices[0].End])
			require.True(t, ok, text)
			assert.Equal(t, prices[0].Amount, v, text)
		}
	}
}

func TestRangesOfAmounts(t *testing.T) {
	runTable(t, `
		en | $85-110K | 85000 110000
		en | $85K–$110K | 85000 110000
		en | $85K-110 | 85000 110000
		en | $85 to $110k a year | 85000 110000
		en | $85K/yr - $110K/yr | 85000 110000
		en | $85,000 - 110,000 per year | 85000 110000
		en | 85-110K | 85000 110000
		en | between £40,000 and £50,000 | 40000 50000
		en | $500 - $2K | 500 2000
		en | $900K - $1.2M | 900000 1200000
		en | $900-1.2M | - 1200000
		en | ₹8-12 Lakh | 800000 1200000
		en | up to $110K | - 110000
		en | from $85K | 85000 -
		en | $85K+ | 85000 -
		en | $85,000 plus a $5,000 bonus | 85000 85000
		de | 45.000 bis 55.000 € | 45000 55000
		fr | 45€-55€ | 45 55
		fr | entre 45 et 55 k€ | 45000 55000
		ja | 400〜600万円 | 4000000 6000000
		ja | 400万円～600万円 | 4000000 6000000`, `"salary_min":{"type":"number"}`, `"salary_max":{"type":"number"}`)
	runTable(t, `
		en | 2-5 kg | 2000 5000
		en | 500 g - 2 kg | 500 2000`, `"min_weight_g":{"type":"number"}`, `"weight_max_g":{"type":"number"}`)
	runTable(t, `
		en | $85-110K | $85-110K 85000 110000
		en | $10 - $20 | $10 $10 $20
		en | $24⁹⁹ | $24.99 $24.99 $24.99`, priceAs, `"salary_min":{"type":"string"}`, `"salary_max":{"type":"string"}`)
}

func TestCountsAndMeasures(t *testing.T) {
	runTable(t, `
		en | 12.4K | 12400
		en | 1.2m | 1200000
		en | 2.01B | 2010000000
		fr | 12,4 k | 12400
		tr | 12,4 B | 12400
		es | 3 mil | 3000
		zh | 1.2万 | 12000
		ko | 3.4만명 | 34000
		ar | ١٢٥ | 125`, `"followers":{"type":"integer"}`)
	runTable(t, `
		en | 5 m | 5
		en | 5m | 5
		en | 4K TV | 4
		en | 3000K | 3000
		en | 12 kg | 12
		en | 4B | 4
		en | 5 mil | 5
		en | $5m | 5000000
		en | 7K | 7000`, `"figure_shown":{"type":"number"}`)
	runTable(t, `
		en | 1.5 x 10³ | 1500
		en | 10^-4 | 0.0001
		en | 2¹⁰ | -
		en | 2^(n+1) | -
		en | 101₂ | -
		en | 120² | 120
		en | 10 x 102 | 10
		de | 1 3/8 | 1.375
		en | 1-1/2 in | 1.5
		en | 2⅔ | 2.666667
		en | 3/8" | 0.375
		en | 3/8 | 3
		en | 11/2 | 11`, `"figure_shown":{"type":"number"}`)
	runTable(t, `
		en-GB | Save 50p £1.50 | 1.5
		en | Was $1.5M Now $1.35M | 1350000
		fr | 12€5 | -`, `"price":{"type":"number"}`)
	runTable(t, `en | 10M | 10`, `"cable_length":{"type":"number"}`)
	runTable(t, `en | $1.2 billion | 1200`, `"revenue_millions":{"type":"number"}`)
	runTable(t, `ru | 120 тыс. км | 120000`, `"mileage_km":{"type":"number"}`)
	runTable(t, `
		ar | ١٢٥ ر.س | SAR
		ja | ￥１，９８０ | JPY
		en-GB | 85p | GBP
		fr | 249€99 | EUR
		de | 1,2 Mio. € | EUR
		fa | ۱۲۰ تومان | -`, currency)
}
