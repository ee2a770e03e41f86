package weigh

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheTableHoldsExactlyTheFeaturesThatTheCodeNames(t *testing.T) {
	groups, named := map[string]bool{}, map[Feature]bool{}
	for feature := range Weights() {
		group, _, _ := strings.Cut(string(feature), ".")
		groups[group] = true
	}
	literal := regexp.MustCompile(`"(([a-z]+)\.[a-z0-9-]+)"`)
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, m := range literal.FindAllStringSubmatch(string(source), -1) {
			if _, ok := Weights()[Feature(m[1])]; !ok && groups[m[2]] {
				t.Errorf("%s names %s, which weights.txt lacks", path, m[1])
			}
			named[Feature(m[1])] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for feature := range Weights() {
		if !named[feature] {
			t.Errorf("no code names %s", feature)
		}
	}
}

func TestOptionsThatNeedNotBeGatheredCannotChangeAChoice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func() Features { return Features{}.By("a.a", random.IntN(30)-10, 1) }
	for range 20000 {
		table := Table{"a.a": 10, "bar.certain": Score(random.IntN(250)), "bar.fair": Score(random.IntN(250) - 50)}
		var all, gathered []Option
		for turn := range 5 {
			reserve := random.IntN(4) == 0
			skipped := slices.ContainsFunc(gathered, table.IsCertain) || reserve && slices.ContainsFunc(gathered, table.IsFair)
			for range random.IntN(3) {
				o := Option{Features: some().By("b.b", len(all)+1, 1), Support: some(), Turn: turn, Reserve: reserve}
				if all = append(all, o); !skipped {
					gathered = append(gathered, o)
				}
			}
		}
		want, got := table.Choose(all), table.Choose(gathered)
		if (want < 0) != (got < 0) || want >= 0 && !slices.Equal(all[want].Features, gathered[got].Features) {
			t.Fatalf("chose %d of %v, but %d of %v", want, all, got, gathered)
		}
	}
}

func TestParseNamesTheLineAtFault(t *testing.T) {
	hand, fitted, err := Parse("\ufeff# note\r\n\r\na.b 1 -2 means this\r\n")
	if err != nil || hand["a.b"] != 1 || fitted["a.b"] != -2 {
		t.Errorf("got %v, %v, %v", hand, fitted, err)
	}
	for _, file := range []string{"a.b 1 2\na.c 0.5 1", "a.b 1 2\na.b 1 2", "a.b 1 2\na.c 1"} {
		if _, _, err := Parse(file); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q gave %v", file, err)
		}
	}
}

// The search for a headline stops early on the strength of this.
func TestNothingUnlikelyAddsToAScore(t *testing.T) {
	for feature, weight := range Weights() {
		if strings.HasPrefix(string(feature), "unlikely.") && weight > 0 {
			t.Errorf("%s weighs %d", feature, weight)
		}
	}
}
