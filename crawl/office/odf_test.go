package office_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const openStyles = `<style name="B" family="text"><text-properties font-weight="bold"/></style>
	<style name="Up" family="text" parent-style-name="B"><text-properties text-position="33% 58%" font-weight="normal"/></style>
	<style name="Secret" family="text"><text-properties display="none"/></style>
	<style name="Off" family="table"><table-properties display="false"/></style>
	<style name="Off" family="drawing-page"><drawing-page-properties visibility="hidden"/></style>
	<outline-style><outline-level-style level="1" num-format="1"/><outline-level-style level="2" num-format="1" display-levels="2"/></outline-style>
	<list-style name="L"><list-level-style-number level="1" num-format="1" num-suffix="."/>
	<list-level-style-number level="2" num-format="a" num-prefix="(" num-suffix=")"/></list-style>`

func TestOpenDocument(t *testing.T) {
	for name, c := range map[string]struct{ kind, body, want string }{
		"runs": {"text", `<p>a<s c="2"/><span style-name="B">10<span style-name="Up">3</span></span><tab/>b<line-break/><span style-name="Secret">x</span>` +
			`<a href="https://example.com/">c</a></p>`, "<p>a  <b>10</b><sup>3</sup>\tb<br><a href=\"https://example.com/\">c</a></p>"},
		"headings": {"text", `<h outline-level="1">A</h><h outline-level="2">B</h><h outline-level="2">C</h>`, "<h1>1 A</h1><h2>1.1 B</h2><h2>1.2 C</h2>"},
		"lists": {"text", `<list id="one" style-name="L"><list-item><p>A</p><list><list-item><p>B</p></list-item></list></list-item></list><p>C</p>` +
			`<list style-name="L" continue-list="one"><list-item><p>D</p><p>E</p></list-item></list><list style-name="L"><list-item><p>F</p></list-item></list>`,
			`<ol><li>A<p>(a) B</p></li></ol><p>C</p><ol start="2"><li>D<p>E</p></li></ol><ol><li>F</li></ol>`},
		"what is not shown": {"text", `<tracked-changes><deletion><p>x</p></deletion></tracked-changes><section display="none"><p>y</p></section><p>A</p>`, "<p>A</p>"},
		"note, box and checkbox": {"text", `<forms><form><checkbox id="c" label="Yes" current-state="checked"/></form></forms>` +
			`<p><control control="c"/><note><note-citation>9</note-citation><note-body><p>B</p></note-body></note><frame><text-box><p>C</p></text-box></frame></p>`,
			"<p>☒ Yes[1]</p><p>C</p><h2>Footnotes</h2><p>[1] B</p>"},
		"formula": {"text", `<p><frame><object><math><script onload="x"><mi>a</mi></script><annotation>x</annotation></math></object></frame></p>`,
			"<p><math><mrow><mi>a</mi></mrow></math></p>"},
		"table": {"text", `<table><table-header-rows><table-row><table-cell number-columns-spanned="2"><p>A</p></table-cell><covered-table-cell/></table-row></table-header-rows>` +
			`<table-row><table-cell number-columns-repeated="2"><p>B</p></table-cell></table-row></table>`, `<table><tr><th colspan="2">A<tr><td>B<td>B</table>`},
		"repeated rows and cells": {"spreadsheet", `<table name="S"><table-row number-rows-repeated="2"><table-cell number-columns-repeated="2"><p>5%</p></table-cell>` +
			`<table-cell value="7"/><table-cell number-columns-repeated="16000"/></table-row><table-row visibility="filter"><table-cell><p>x</p></table-cell></table-row>` +
			`<table-row number-rows-repeated="1048000"><table-cell number-columns-repeated="16384"/></table-row></table><table style-name="Off"><table-row/></table>`,
			"<h2>S</h2><table><tr><td>5%<td>5%<td>7<tr><td>5%<td>5%<td>7</table><p>[1 cell in hidden rows or columns left out]</p><p>[1 hidden sheet left out]</p>"},
		"slides": {"presentation", `<page><custom-shape y="2in" height="1cm"><p>C</p></custom-shape><frame y="3cm" height="1cm"><text-box><p>B</p></text-box></frame>` +
			`<frame class="title"><text-box><p>A</p></text-box></frame><notes><frame class="notes"><text-box><p>D</p></text-box></frame></notes></page><page style-name="Off"/>`,
			"<h2>A</h2><p>B</p><p>C</p><h3>Speaker notes</h3><p>D</p><p>[1 hidden slide left out]</p>"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, read(t, openDocument(c.kind, openStyles, c.body))) })
	}
}
