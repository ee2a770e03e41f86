package layout

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var (
	tag   = regexp.MustCompile(`<[^>]*>`)
	token = regexp.MustCompile(`[wW]\d+q`)
)

// randomPage sets prose, tables, grids and scattered words, often over one another. Each word is different.
func randomPage(random *rand.Rand, words *[]string) Page {
	phrase := func(count int) string {
		parts := []string{[]string{"", "", "", "", "•", "1.", "2.", "-", ":"}[random.IntN(9)]}
		for range count {
			w := fmt.Sprintf("%c%dq", "wwW"[random.IntN(3)], len(*words))
			*words = append(*words, w)
			parts = append(parts, w+[]string{"", "", "", "", "", ".", ":", "-", "......"}[random.IntN(9)])
		}
		return strings.Join(parts, " ")
	}
	page := pageOf()
	y := 20 + 60*random.Float64()
	for range 1 + random.IntN(6) {
		columns, rows, pitch := 1+random.IntN(5), 1+random.IntN(9), 6+14*random.Float64()
		width, scatter := 520/float64(columns), float64(random.IntN(3)*random.IntN(8))
		xs, ys := []float64{45}, []float64{y - 10}
		for row := range rows {
			for column := range columns {
				t := at(50+float64(column)*width+scatter*random.Float64(), y+scatter*random.Float64(), phrase(random.IntN(1+int(width/32))))
				t.size, t.bold, t.mono = []float64{10, 10, 10, 10, 7, 16}[random.IntN(6)], random.IntN(6) == 0, random.IntN(8) == 0
				if page.Glyphs = append(page.Glyphs, t.glyphs()...); row == 0 {
					xs = append(xs, *last(xs)+width)
				}
			}
			y += pitch
			ys = append(ys, y-10)
		}
		if y += 40 * random.Float64(); random.IntN(3) == 0 {
			page = withGrid(page, xs, ys)
			page.Rules = slices.DeleteFunc(page.Rules, func(Box) bool { return random.IntN(8) == 0 })
		}
	}
	return page
}

func FuzzNoWordIsLostOrDoubled(f *testing.F) {
	for seed := range uint64(300) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		var words []string
		markup := markupOf(t, randomPage(random, &words), randomPage(random, &words))
		found := token.FindAllString(tag.ReplaceAllString(markup, ""), -1)
		require.ElementsMatch(t, words, found)
	})
}

func FuzzAnyGlyphs(f *testing.F) {
	f.Add([]byte("a line of glyphs, four bytes for each, and some more of them to make a second row: 1234"))
	runes := []rune("aZ1.:-•(ש\u00ad\u200b\u0301´字\x01ﬁ")
	sizes := []float64{10, 10, 10, 7, 24, 0, math.NaN(), 1e30}
	f.Fuzz(func(t *testing.T, data []byte) {
		page, x := pageOf(), 0.0
		for b := range slices.Chunk(data[:len(data)/4*4], 4) {
			if x += 5; b[1] > 128 {
				x = 3 * float64(b[1]-128)
			}
			y := 3 * float64(b[2]%32)
			page.Glyphs = append(page.Glyphs, Glyph{
				Rune: runes[int(b[0])%len(runes)], Box: Box{x, y - 8, x + 5, y + 2}, X: x, Y: y, Size: sizes[b[3]%8],
				Angle: float64(b[0]/240) * float64(b[2]) * math.Pi / 4, Bold: b[3]&8 > 0, Mono: b[3]&16 > 0, Spaced: b[3]&32 > 0,
			})
			if b[3]&64 > 0 {
				page.Rules = append(page.Rules, Box{x, 0, x, y + 20}, Box{0, y, x + 50, y})
			}
		}
		markupOf(t, page, page)
	})
}

func crowdedPage(place func(i int) (x, y float64)) Page {
	page := pageOf()
	for i := range 40_000 {
		x, y := place(i)
		page.Glyphs = append(page.Glyphs, at(x, y, string(rune('a'+i%26))).sized(1).glyphs()...)
	}
	return page
}

func TestCrowdedPagesTakeNoQuadraticTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for name, place := range map[string]func(int) (float64, float64){
		"scattered":   func(int) (float64, float64) { return 2000 * random.Float64(), 2000 * random.Float64() },
		"a lattice":   func(i int) (float64, float64) { return float64(i % 90 * 3), float64(i / 90 * 2) },
		"one line":    func(i int) (float64, float64) { return float64(3 * i), 0 },
		"two columns": func(i int) (float64, float64) { return float64(i % 2 * 9), float64(i / 2 * 9) },
		"a diagonal":  func(i int) (float64, float64) { return float64(2 * i), float64(2 * i) },
		"one spot":    func(int) (float64, float64) { return random.Float64(), random.Float64() },
	} {
		start := time.Now()
		markupOf(t, crowdedPage(place))
		t.Log(name, time.Since(start))
		require.Less(t, time.Since(start), time.Minute, name)
	}
}

func TestACancelledLayoutIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var doc Document
	doc.Add(pageOf(down(50, 150, 12, mills...)))
	_, _, err := doc.HTML(ctx)
	require.ErrorIs(t, err, context.Canceled)
}
