package outline_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
)

func TestCardsAreSiblingsOfOneKindAndLikeShape(t *testing.T) {
	doc, err := dom.ParseString(`<h2 id=head>Lamps</h2>
		<div id=a class="card odd"><h3><a href=1>Brass</a></h3><p class=price>$4</p></div>
		<div id=advert class=card><table><tr><td><ul><li><em>Buy now</em></ul></table></div>
		<div id=b class="even card"><h3><a href=2>Iron</a></h3></div>
		<div id=pager class=pager><a href=3>Next</a></div>
		<div id=c class="card odd"><h3><a href=4>Oak</a></h3><p class=price>$7</p></div>`, "")
	require.NoError(t, err)
	o := outline.Of(doc.Body())
	rows := map[string]string{}
	for _, b := range o.Boxes {
		for _, card := range o.Cards(b) {
			rows[b.Attr("id")] += card.Attr("id")
		}
	}
	assert.Equal(t, map[string]string{"a": "abc", "b": "abc", "c": "abc"}, rows)
}
