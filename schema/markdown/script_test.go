package markdown_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRaisedAndLoweredText(t *testing.T) {
	tags := strings.NewReplacer("{", "<sup>", "}", "</sup>", "‹", "<sub>", "›", "</sub>")
	for page, want := range map[string]string{
		"10{-4} 10{−4} 10{–4} 10 {-4} 10{<i>-</i>4} 10{-}{4}":                        "10^-4 10^-4 10^-4 10^-4 10^-4 10^-4",
		"2{n+1} e{x} x{1/2} 2{2{n}} (a+b){2} 2{(n+1)}":                               "2^(n+1) e^x x^(1/2) 2^(2^n) (a+b)^2 2^(n+1)",
		"x{2}y s{-1} 5 inches{2} Ca{2+} 1.05{12} 2{10}":                              "x^2 y s^-1 5 inches^2 Ca^(2+) 1.05^12 2^10",
		"101‹2› x‹i› a‹n+1› V‹max› log‹2›8 x‹i›{2}":                                  "101_2 x_i a_(n+1) V_max log_2 8 x_i^2",
		"1{1}/‹2› cups, {3}⁄‹4›":                                                     "1 1/2 cups, 3⁄4",
		"H‹2›O Ca(OH)‹2› Na{+} {14}C":                                                "H2O Ca(OH)2 Na+ 14C",
		"1{st} 1{er} XIX{e} M{me} n{th} 25{o}C":                                      "1st 1er XIXe Mme nth 25oC",
		"Acme{™} Acme{®} Acme{TM} 5{*} Acme{beta}":                                   "Acme™ Acme® AcmeTM 5* Acme beta",
		"$24{99} or 1.299{99} €":                                                     "$24.99 or 1.299,99 €",
		"10{99} zł, 10{12} €":                                                        "10.99 zł, 10^12 €",
		"{$}24{.99}, $24.{99}, 24€{99}":                                              "$24.99, $24.99, 24€99",
		"in 1990{2}, a study{3,4} of 5%{a} at $9{1}.":                                "in 1990[2], a study[3,4] of 5%[a] at $9[1].",
		"in 1066{4} the war{3} cost 1,200{5} men, as Li et al{12} say of 2019–20{3}": "in 1066[4] the war[3] cost 1,200[5] men, as Li et al[12] say of 2019–20[3]",
		"in km{2}, per mol{2}, so mc{2} or sin{2} of abc{2} + 1,000{2}":              "in km^2, per mol^2, so mc^2 or sin^2 of abc^2 + 1,000^2",
		"$2{99}/‹lb› or $50{k}":                                                      "$2.99/lb or $50k",
		"12{<a href=#n>3</a>} 12<a href=#n>{3}</a> 12{[3]}":                          "12[3] 12[3] 12[3]",
		"12<a href=#n role=doc-noteref>3</a>":                                        "12[3]",
		`10<span style="vertical-align: super">-4</span>`:                            "10^-4",
		`<del>$30</del> <span style="text-decoration:line-through">$25</span> $20`:   "~~$30~~ ~~$25~~ $20",
	} {
		s := source(t, tags.Replace(page))
		assert.Equal(t, want, s.Text())
		assert.Equal(t, strings.ReplaceAll(want, "~~", ""), rendered(t, s.Markdown()), s.Markdown())
	}
}

func TestScriptsInOtherMarkup(t *testing.T) {
	examples{
		"emphasis":  {`<i>x</i><sup>2</sup> <b>10</b><sup>-4</sup> <i>x</i><sub>i</sub>`, `*x*^2 **10**^-4 *x*\_i`},
		"a heading": {`<h2><a href=/x>10<sup>-4</sup></a></h2>`, "## [10^-4](https://x.test/x)"},
		"a marker":  {`mill.<sup><a href=#n>1</a></sup>`, "mill.[1](https://x.test/docs/#n)"},
		"code":      {`<code>2<sup>31</sup>-1</code>`, "´2^31-1´"},
	}.run(t)
}
