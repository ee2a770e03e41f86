package schema_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

func TestAGridOfRolesIsATableWhateverWrapsItsCells(t *testing.T) {
	doc, err := dom.ParseString(`<h1>Stock</h1><div role=grid><div class=grid-header><div role=row><div>
		<div role=columnheader><span>Name</span></div><span class=handle></span><div role=columnheader>City</div><div role=columnheader>Price</div></div></div></div>
		<div class=grid-body><div role=row class=even><div><div role=gridcell>Rivet</div><div role=gridcell>Oslo</div><div role=gridcell>4.2</div></div></div>
		<div role=row class=odd><div><div role=gridcell>Washer</div><div role=gridcell></div><div role=gridcell>0.35</div></div></div></div></div>`, "")
	require.NoError(t, err)
	reader, err := schema.Compile(schema.Options{Schema: json.RawMessage(`{"type": "array", "items": {"type": "object",
		"properties": {"name": {"type": "string"}, "city": {"type": "string"}, "price": {"type": "number"}}}}`)})
	require.NoError(t, err)
	output, err := reader.Read(doc, 0)
	require.NoError(t, err)
	require.JSONEq(t, `[{"name": "Rivet", "city": "Oslo", "price": 4.2}, {"name": "Washer", "price": 0.35}]`, string(output.Envelope.Data))
}
