package numfmt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/crawl/office/numfmt"
)

const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`

func TestNumber(t *testing.T) {
	for _, c := range []struct {
		code  string
		value float64
		want  string
	}{
		{"General", 4006381333931, "4006381333931"},
		{`General" kg"`, -3.5, "-3.5 kg"},
		{"@", 12.5, "12.5"},
		{"0.00", 1.005, "1.01"},
		{"0.00", -0.001, "0.00"},
		{"0.0", 9.96, "10.0"},
		{"#.##", 0.5, ".5"},
		{"0%", 0.285, "29%"},
		{"#,##0.00 [$€-407]", -1234.5, "-1,234.50 €"},
		{`0.00 "€"/"m"`, 2, "2.00 €/m"},
		{accounting, -1234.5, "$(1,234.50)"},
		{accounting, 0, "$-"},
		{"0;[Red]0", -5, "-5"},
		{"0;[Red]-0", -5, "-5"},
		{`"£"0;-"£"0`, -5, "-£5"},
		{`0.0,,"M"`, 1234567, "1.2M"},
		{`[>=1000]0,"k";0`, 12, "12"},
		{`[>=1000]0,"k";0`, -12, "-12"},
		{`[>=1000]0,"k";0`, 12500, "13k"},
		{`"Yes";;"No"`, 0, "No"},
		{";;;", 1, ""},
		{"00000", 123, "00123"},
		{"(000) 000-0000", 5551234567, "(555) 123-4567"},
		{"0.00E+00", 0.00012345, "1.23E-04"},
		{"##0.0E+0", 12345, "12.3E+3"},
		{"# ?/?", 1.5, "1 1/2"},
		{"# ?/8", 0.5, "4/8"},
		{"[$-409]dddd, mmmm d, yyyy;@", 45366, "Friday, March 15, 2024"},
		{"yyyy-mm-dd", 59, "1900-02-28"},
		{"d.m.yy hh:mm", 45366.75, "15.3.24 18:00"},
		{"h:mm AM/PM", 0.5416666666, "1:00 PM"},
		{"[h]:mm", -1.5, "-36:00"},
		{"mm:ss.0", 0.00123, "01:46.3"},
		{`[$-411]ggge"年"m"月"d"日"`, 45366, "2024-03-15"},
		{"yyyy", 1e9, "1000000000"},
	} {
		got, _ := numfmt.Parse(c.code).Number(c.value, false)
		assert.Equal(t, c.want, got, c.code)
	}
}

func TestText(t *testing.T) {
	for code, want := range map[string]string{accounting: "a", "0.00": "a", `"No. "@`: "No. a", ";;;": ""} {
		got, _ := numfmt.Parse(code).Text("a")
		assert.Equal(t, want, got, code)
	}
}

func FuzzNumber(f *testing.F) {
	for _, code := range []string{accounting, "# ??/16", "##0.0E+0", "[<5][h]:mm:ss.00 AM/PM;d mmm yy"} {
		f.Add(code, -1234.5)
	}
	f.Fuzz(func(t *testing.T, code string, value float64) {
		text, _ := numfmt.Parse(code).Number(value, false)
		assert.Less(t, len(text), 4000)
	})
}
