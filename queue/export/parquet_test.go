package export

import (
	"fmt"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The end-to-end tests read Parquet with another library.
func TestAColumnHasItsSchemasTypeOrElseOneThatIsExact(t *testing.T) {
	for _, c := range []struct{ schema, values, kind, want string }{
		{`"type":"integer"`, ``, "INT64", ""},
		{`"type":["null","number"]`, ``, "DOUBLE", ""},
		{`"type":"boolean"`, `true null`, "BOOLEAN", "true <null>"},
		{`"type":"string"`, `"007"`, "BYTE_ARRAY", "007"},
		{``, ``, "BYTE_ARRAY", ""},
		{`"enum":[1,2]`, `1`, "INT64", "1"},
		{`"type":"integer"`, `3.0 -9223372036854775808`, "INT64", "3 -9223372036854775808"},
		{`"type":"integer"`, `1 9223372036854775808`, "BYTE_ARRAY", "1 9223372036854775808"},
		{`"type":["integer","number"]`, `1 1.5`, "DOUBLE", "1 1.5"},
		{`"type":"number"`, `1 2`, "DOUBLE", "1 2"},
		{`"type":"number"`, `1 9007199254740993`, "INT64", "1 9007199254740993"},
		{`"type":"number"`, `0.5 9007199254740993`, "BYTE_ARRAY", "0.5 9007199254740993"},
		{`"type":"number"`, `0.1234567890123456789`, "BYTE_ARRAY", "0.1234567890123456789"},
		{`"type":["number","string"]`, `1.50 "free"`, "BYTE_ARRAY", "1.50 free"},
		{`"type":"array","items":{"type":"integer"}`, `[1,2] []`, "INT64", "1 2 <null>"},
		{`"type":["array","string"]`, `["a"] "b"`, "BYTE_ARRAY", `["a"] b`},
		{`"type":"array","items":{"properties":{"a":{}}}`, `[{"a":1}]`, "BYTE_ARRAY", `[{"a":1}]`},
	} {
		var rows []string
		for value := range strings.FieldsSeq(c.values) {
			rows = append(rows, dataRow("u", `{"z":`+value+`}`, true))
		}
		content, _ := written(t, Parquet, jobOf(t, properties(`"z":{`+c.schema+`},"a":{},"m":{}`), "", rows...))
		file, err := parquet.OpenFile(strings.NewReader(content), int64(len(content)))
		require.NoError(t, err)
		paths := file.Schema().Columns()
		require.Equal(t, "z a m _url", fmt.Sprint(paths[0][0], " ", paths[1][0], " ", paths[2][0], " ", paths[3][0]))
		first, _ := file.Schema().Lookup(paths[0]...)
		read := make([]parquet.Row, len(rows))
		_, _ = parquet.NewReader(file).ReadRows(read) // it ends with io.EOF
		var values []string
		for _, row := range read {
			for _, value := range row[:len(row)-3] {
				values = append(values, value.String())
			}
		}
		assert.Equal(t, []string{c.kind, c.want}, []string{first.Node.Type().Kind().String(), strings.Join(values, " ")}, c)
	}
}
