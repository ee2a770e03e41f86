package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema"
)

type object = map[string]any

func encode(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func dataRow(url, data string, complete bool) string {
	return encode(object{"url": url, "format": "json", "text": fmt.Sprintf(`{"data":%s,"complete":%t}`, data, complete)})
}

func failedRow(url, format string) string {
	return encode(object{"url": url, "format": format, "text": "", "error": object{"code": "timeout", "message": "too slow"}})
}

func jobOf(t testing.TB, options schema.Options, each string, rows ...string) Job {
	layout, err := query.LayoutOf(options, nil, each)
	require.NoError(t, err)
	return Job{Layout: layout, TempDir: t.TempDir(), Rows: func(visit func([]byte) error) error {
		for _, row := range rows {
			if err := visit([]byte(row)); err != nil {
				return err
			}
		}
		return nil
	}}
}

func properties(members string) schema.Options {
	return schema.Options{Schema: []byte(`{"type":"object","properties":{` + members + `}}`)}
}

func written(t testing.TB, format Format, job Job) (string, Result) {
	var out strings.Builder
	result, err := Write(&out, format, job)
	require.NoError(t, err)
	return out.String(), result
}

const lampList = `"lamps":{"type":"array","items":{"properties":{"name":{},"watts":{"type":"integer"}}}}`

func TestColumnsFollowTheSchemaAndEveryRowHasALine(t *testing.T) {
	for name, c := range map[string]struct {
		options schema.Options
		each    string
		rows    []string
		want    string
	}{
		"no rows": {properties(`"z":{},"a":{}`), "", nil, "z,a,_url\n"},
		"failed, empty and partial pages": {
			properties(`"z":{},"never":{},"offer":{"properties":{"price":{},"unit":{}}}`), "",
			[]string{failedRow("f", "json"), dataRow("e", `{}`, false), dataRow("n", `null`, false), dataRow("p", `{"offer":{"unit":"kg"}}`, true), dataRow("o", `{"z":1,"offer":null}`, true)},
			"z,never,offer.price,offer.unit,_url,_error,_incomplete\n,,,,f,too slow,\n,,,,e,,true\n,,,,n,,true\n,,,kg,p,,\n1,,,,o,,\n",
		},
		"a wrapper whose own name is also an item's": {
			properties(`"name":{},` + lampList), "",
			[]string{dataRow("a", `{"name":"Lux","lamps":[{"name":"Oak"},{"watts":5}]}`, true), dataRow("b", `{"name":"Dim","lamps":[]}`, true), dataRow("c", `{"name":"Off"}`, true)},
			"name,watts,name_,_url\nOak,,Lux,a\n,5,Lux,a\n,,Dim,b\n,,Off,c\n",
		},
		"a record with a list is one on every page": {
			properties(`"by":{"properties":{"a":{},"b":{}}},` + lampList), "",
			[]string{dataRow("a", `{"lamps":[{"watts":5}]},"missing":["/by"]`, true)},
			"by.a,by.b,lamps,_url\n,,\"[{\"\"watts\"\":5}]\",a\n",
		},
		"each": {
			properties(`"sku":{},"tags":{"type":"array"},"n":{}`), "tags",
			[]string{dataRow("a", `{"sku":"1","tags":["x","y"]}`, true), dataRow("b", `{"sku":"2"}`, true)},
			"value,sku,n,_url\nx,1,,a\ny,1,,a\n,2,,b\n",
		},
		"an object of any properties": {
			properties(`"specs":{"type":"object","additionalProperties":{}},"none":{"type":"object"},"z":{}`), "",
			[]string{dataRow("a", `{"specs":{"w":1},"z":2}`, true), dataRow("b", `{"specs":{"h":3}}`, true)},
			"specs.w,specs.h,none,z,_url\n1,,,2,a\n,3,,,b\n",
		},
		"names that are taken": {
			properties(`"_error":{},"a.b":{},"a":{"properties":{"b":{}}}`), "",
			[]string{dataRow("a", `{"_error":"x","a":{"b":2}}`, true), failedRow("f", "json")},
			"_error_,a.b,a.b_,_url,_error\nx,,2,a,\n,,,f,too slow\n",
		},
		"CSS fields": {
			schema.Options{Items: "li", Fields: []byte(`{"z":"b","links":{"selector":"a","all":true}}`)}, "",
			[]string{dataRow("a", `[{"z":"007"}]`, true), dataRow("b", `[]`, false)},
			"z,links,_url,_incomplete\n007,,a,\n,,b,true\n",
		},
		"a spool's rows": {
			properties(`"a":{}`), "",
			[]string{`{"url":"a","format":"json","data":{"a":1},"complete":true,"change":"new"}`, `{"url":"b","format":"json","change":"removed"}`},
			"a,_change,_url\n1,new,a\n,removed,b\n",
		},
		"complete values beside a format that was cut": {
			properties(`"a":{}`), "",
			[]string{`{"url":"a","format":"json","data":{"a":1},"complete":true,"formats":{"text":"Th"},"truncated":true}`},
			"a,formats.text,_url,_incomplete\n1,Th,a,true\n",
		},
		"text and further formats": {
			schema.Options{}, "",
			[]string{failedRow("f", "markdown"), `{"url":"a","format":"markdown","title":"T","text":"# T","formats":{"html":"<p>","links":[]},"truncated":true}`},
			"title,text,formats.html,formats.links,_url,_error,_incomplete\n,,,,f,too slow,\nT,# T,<p>,[],a,,true\n",
		},
	} {
		table, result := written(t, CSV, jobOf(t, c.options, c.each, c.rows...))
		assert.Equal(t, c.want, table, name)
		assert.Equal(t, []int{len(c.rows), strings.Count(c.want, "\n") - 1}, []int{result.Rows, result.Records}, name)
	}
}

func TestWithNoLayoutTheRowsDecide(t *testing.T) {
	job := jobOf(t, schema.Options{}, "", failedRow("f", "json"), dataRow("a", `{"b":1}`, true), dataRow("b", `{"a":1,"b":2}`, true), dataRow("e", `{}`, true))
	job.Layout, job.ByteOrderMark = query.Layout{}, true
	table, result := written(t, CSV, job)
	assert.Equal(t, "\ufeffa,b,_url,_error\n,,f,too slow\n,1,a,\n1,2,b,\n,,e,\n", table)
	assert.Equal(t, query.Counts{Rows: 4, Records: 4, Failed: 1, Empty: 1}, result.Counts)
}

func TestAQueryNarrowsAndOrdersTheTable(t *testing.T) {
	job := jobOf(t, properties(lampList), "",
		dataRow("a", `{"lamps":[{"name":"Oak","watts":5},{"name":"Ash","watts":9}]}`, true), failedRow("f", "json"),
		dataRow("b", `{"lamps":[{"name":"Oak","watts":7}]}`, false))
	for want, q := range map[string]query.Query{
		`{"watts":5,"_url":"a"}{"watts":9,"_url":"a"}`:                    {},
		`{"watts":9,"_url":"a"}{"_url":"f","_error":"too slow"}`:          {Incomplete: true, Offset: 1, Limit: 2},
		`{"watts":9,"_url":"a"}{"watts":7,"_url":"b","_incomplete":true}`: {Incomplete: true, Sort: []string{"-watts"}, Distinct: []string{"name"}, Limit: 2},
		`{"watts":5,"_url":"a"}`:                                          {Incomplete: true, Distinct: []string{"name"}, Where: []query.Condition{{Field: "name", Op: "eq", Value: []byte(`"Oak"`)}}},
		``:                                                                {Sort: []string{"name"}, Offset: 9},
	} {
		q.Select, job.Query = []string{"watts"}, &q
		lines, result := written(t, JSONL, job)
		assert.Equal(t, want, strings.ReplaceAll(lines, "\n", ""))
		assert.Equal(t, strings.Count(lines, "\n"), result.Records)
	}
}

func TestPagesThatWhereLeavesOutAddNoColumn(t *testing.T) {
	job := jobOf(t, properties(`"n":{},"specs":{"type":"object"}`), "", failedRow("f", "json"), dataRow("a", `{"n":1}`, true), dataRow("b", `{"specs":{"w":2}}`, false))
	job.Query = &query.Query{Incomplete: true, Where: []query.Condition{{Field: "n", Op: "eq", Value: []byte("1")}}}
	table, _ := written(t, CSV, job)
	assert.Equal(t, "n,specs.w,_url\n1,,a\n", table)
}

func TestARowThatCannotBeReadFailsBeforeAnythingIsWritten(t *testing.T) {
	damaged := errors.New("damaged")
	for _, format := range []Format{JSONL, CSV, XLSX, Parquet, Markdown} {
		var out bytes.Buffer
		_, err := Write(&out, format, Job{Rows: func(visit func([]byte) error) error {
			return errors.Join(visit([]byte(encode(object{"url": "a", "format": "markdown", "text": strings.Repeat("a", 1<<17)}))), damaged)
		}})
		require.ErrorIs(t, err, damaged)
		assert.Zero(t, out.Len())
	}
}

func TestTypedFilesRefuseTooManyColumns(t *testing.T) {
	specs := object{}
	for i := range 16_384 {
		specs[fmt.Sprint(i)] = i
	}
	for _, format := range []Format{XLSX, Parquet} {
		_, err := Write(new(bytes.Buffer), format, jobOf(t, properties(`"specs":{"type":"object"}`), "", dataRow("a", encode(object{"specs": specs}), true)))
		require.ErrorContains(t, err, "16385 columns")
	}
}
