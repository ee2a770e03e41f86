package markdown_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMathMLBecomesTeX(t *testing.T) {
	for markup, tex := range map[string]string{
		`<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac>`:                                    `\frac{a+1}{2}`,
		`<msup><mn>10</mn><mrow><mo>−</mo><mn>4</mn></mrow></msup>`:                                               `10^{-4}`,
		`<msup><mi>x</mi><mn>2</mn></msup><mn>3</mn>`:                                                             `x^2 3`,
		`<msup><msup><mi>x</mi><mi>a</mi></msup><mi>b</mi></msup>`:                                                `{x^a}^b`,
		`<msqrt><mi>a</mi><mi>b</mi></msqrt><mroot><mi>x</mi><mn>3</mn></mroot>`:                                  `\sqrt{ab}\sqrt[3]{x}`,
		`<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><mover><mi>x</mi><mo>^</mo></mover>`:              `∑_i^n\hat{x}`,
		`<mi>sin</mi><mo>&#x2061;</mo><mi>x</mi><mtext> if 5%</mtext>`:                                            `\sin x\text{ if 5\%}`,
		`<mfenced open="{" close="}" separators=";"><mi>a</mi><mi>b</mi></mfenced>`:                               `\{a;b\}`,
		`<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>4</mtd></mtr></mtable>`:                 `\begin{matrix}1 & 2 \\ 3 & 4\end{matrix}`,
		`<mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac>`:                                                     `{n \atop k}`,
		`<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>`:                            `{}_6^{14}C`,
		`<semantics><msqrt><mi>x</mi></msqrt><annotation encoding="StarMath 5.0">sqrt x</annotation></semantics>`: `\sqrt{x}`,
		`<mfrac><mn>1</mn></mfrac>`: `\frac{1}{}`,
	} {
		page := source(t, "<math>"+markup+"</math>")
		assert.Equal(t, "`$"+tex+"$`", page.Markdown())
		assert.Equal(t, "$"+tex+"$", page.Text())
	}
}

func TestEachFormulaIsWrittenOnce(t *testing.T) {
	const math = `<math><msup><mi>x</mi><mn>2</mn></msup></math>`
	for name, markup := range map[string]string{
		"script":          `<script type="math/tex">x^2</script>`,
		"CDATA":           "<script type='math/tex; mode=display'>% <![CDATA[\nx^2 %]]></script>",
		"MathML script":   `<script type="math/mml">` + math + `</script>`,
		"frame":           `<span class=MathJax_Preview>x2</span><span class=MathJax><nobr>x2</nobr>` + math + `</span><script type=math/tex>x^2</script>`,
		"frame alone":     `<span class=MathJax_Preview>x2</span><span class=MathJax_SVG data-mathml="` + math + `"><svg></svg></span>`,
		"assistive":       `<mjx-container><mjx-math>x2</mjx-math><mjx-assistive-mml>` + math + `</mjx-assistive-mml></mjx-container>`,
		"data-latex":      `<mjx-container><mjx-math data-latex="x^2">x2</mjx-math></mjx-container>`,
		"drawn in HTML":   `<mjx-container><mjx-math><mjx-msup><mjx-mi><mjx-c class=mjx-c1D465></mjx-c></mjx-mi><mjx-script><mjx-mn><mjx-c class=mjx-c32></mjx-container>`,
		"drawn in SVG":    `<svg height=2ex><g data-mml-node=math><g data-mml-node=msup><g data-mml-node=mi><use data-c=1D465 /></g><g data-mml-node=mn><use data-c=32 /></svg>`,
		"KaTeX":           `<span class=katex><span class=katex-mathml>` + math + `</span><span class=katex-html>x2</span></span>`,
		"KaTeX's HTML":    `<span class=katex><span class=katex-html>x<span class=msupsub><span class=vlist-t><span class=vlist-r><span class=vlist><span style="top:-3.1em"><span style="height:2.7em"></span>2` + strings.Repeat("</span>", 7),
		"MediaWiki":       `<span class=mwe-math-element><span style="display:none">` + math + `</span><img src=a.svg alt="x^2"></span>`,
		"picture":         `<img class=latex src=a.png alt="x^2">`,
		"spoken alttext":  `<math alttext="x squared"><msup><mi>x</mi><mn>2</mn></msup></math>`,
		"text":            `\(x^2\)`,
		"displayed text":  `\[ x^2 \]`,
		"over two lines":  `$$<br>x^2<br>$$`,
		"marked dollars":  `<span class="math">$x^2$</span>`,
		"bare in a class": `<span class="math inline">x^2</span>`,
	} {
		assert.Equal(t, "a `$x^2$` b", source(t, "a "+markup+" b").Markdown(), name)
		assert.Equal(t, "k\na $x^2$ b", source(t, "<table><tr><th>k<tr><td>a "+markup+" b").Text(), name)
	}
}

func TestTeXInText(t *testing.T) {
	const typeset = `<script src=/mathjax.js></script>`
	examples{
		"environment":        {"\\begin{align}a_1 &amp;= b % why\n\\\\ c\\end{align}<br>d", "´$\\begin{align}a_1 &= b \\\\ c\\end{align}$´  \nd"},
		"a lone variable":    {`\(n\) and <b>\(\alpha\)</b>`, `´$n$´ and **´$\alpha$´**`},
		"dollars":            {typeset + `$5 and $10, $5-$10, $a_1$ or $n$`, `$5 and $10, $5-$10, ´$a_1$´ or ´$n$´`},
		"unannounced":        {`$a_1$`, `$a_1$`},
		"price ranges":       {typeset + `$$ Thai, $$ - $$$`, `$$ Thai, $$ - $$$`},
		"shell variables":    {typeset + `$HOME/$USER`, `$HOME/$USER`},
		"regular expression": {`\(ab*\)`, `\\(ab\*\\)`},
		"code":               {`<code>\(x^2\)</code>`, `´\(x^2\)´`},
		"a photograph":       {`<img class=formula src=/a.png alt="Baby formula">`, `![Baby formula](https://x.test/a.png)`},
	}.run(t)
}

func FuzzWriting(f *testing.F) {
	f.Add(`<math><mmultiscripts><mprescripts/></mmultiscripts><mlabeledtr/><apply/></math>\(a\) $$ \begin{a}`)
	f.Add(`<mjx-container><mjx-math><mjx-munderover><mjx-mi><mjx-mo></mjx-container><span class=katex><span class="accent"><span class=vlist-t>`)
	f.Add(`<ol reversed type=i><ol></ol><li value=3 class=ql-indent-2>$1<sup>-2</sup>/<sub>x</sub><li><i class="fa fa-check"></i><input type=radio>`)
	f.Add("<div style='white-space:pre-wrap'> a\n b<pre><code></code><code data-line>")
	f.Fuzz(func(t *testing.T, page string) {
		if len(page) < 400 {
			s := source(t, page)
			s.Markdown()
			s.Text()
		}
	})
}
