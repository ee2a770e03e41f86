package query

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func row(data string, complete bool) []byte {
	encoded, _ := json.Marshal(map[string]string{"url": "u", "format": "json", "text": fmt.Sprintf(`{"data":%s,"complete":%t}`, data, complete)})
	return encoded
}

func run(t require.TestingT, q Query, rows ...[]byte) Result {
	scan, err := NewScan(q, Layout{})
	require.NoError(t, err)
	for _, r := range rows {
		require.NoError(t, scan.Add(r))
	}
	return scan.Result()
}

func columnsOf(records []Record) []string {
	var seen columnSet
	for _, record := range records {
		seen.add(record)
	}
	return Names(seen.arrange(nil, nil))
}

func values(records []Record, name string) (joined string) {
	for _, record := range records {
		joined += string(record.Get(name))
	}
	return joined
}

func TestFlatten(t *testing.T) {
	for _, c := range []struct{ name, envelope, each, want string }{
		{"an object, in order", `{"data":{"b":1,"a":["x"]}}`, "", `[{"b":1,"a":["x"],"_url":"u"}]`},
		{"nested objects", `{"data":{"offer":{"price":1.50}}}`, "", `[{"offer.price":1.50,"_url":"u"}]`},
		{"a list", `{"data":[{"a":1},{"a":2}]}`, "", `[{"a":1,"_url":"u"},{"a":2,"_url":"u"}]`},
		{"a list of values", `{"data":["x"]}`, "", `[{"value":"x","_url":"u"}]`},
		{"a wrapper", `{"data":{"title":"T","items":[{"a":1},{"title":"I"}]},"missing":["/items/1/a"]}`, "", `[{"a":1,"title":"T","_url":"u"},{"title":"I","title_":"T","_url":"u"}]`},
		{"a record with a list", `{"data":{"a":1,"reviews":[{"r":5}]},"missing":["/b"]}`, "", `[{"a":1,"reviews":[{"r":5}],"_url":"u"}]`},
		{"each", `{"data":{"a":1,"b":2,"reviews":[{"r":5}]}}`, "reviews", `[{"r":5,"a":1,"b":2,"_url":"u"}]`},
		{"a page cannot forge its URL", `{"data":{"_url":"x"}}`, "", `[{"_url_":"x","_url":"u"}]`},
		{"nothing found", `{"data":{}}`, "", `null`},
		{"no data", `{"data":null}`, "", `null`},
	} {
		got, err := json.Marshal(Flatten("u", c.envelope, c.each))
		require.NoError(t, err)
		assert.Equal(t, c.want, string(got), c.name)
	}
}

var lamps = row(`[
	{"n":1,"name":"Brass lamp","price":41.5,"tags":["Sale"],"stock":true,"size":{"w":3}},
	{"n":2,"name":"oak stool","price":9,"tags":[],"stock":false},
	{"n":3,"name":"Desk LAMP","price":"100"},
	{"n":4,"name":"Ash tray","price":null}]`, true)

func TestWhere(t *testing.T) {
	for condition, want := range map[string]string{
		`price eq 9`: "2", `price eq "9.0"`: "2", `price ne 9`: "134", `price lt 41.5`: "2", `price le 41.5`: "12",
		`price gt 41.5`: "3", `price ge 9`: "123", `name gt 5`: "", `name lt "C"`: "14", `stock eq false`: "2",
		`name contains "lamp"`: "13", `tags contains "sale"`: "1", `tags eq []`: "2", `size.w eq 3`: "1",
		`price exists true`: "123", `price exists false`: "4", `size exists true`: "1", `price eq null`: "4",
		`price exists "false"`: "4", `price exists "true"`: "123", `stock eq "false"`: "2", `stock ne "true"`: "234",
		`tags eq "[\"Sale\"]"`: "1", `price gt "20"`: "13", `price eq "0100"`: "",
	} {
		parts := strings.SplitN(condition, " ", 3)
		found := run(t, Query{Where: []Condition{{parts[0], parts[1], []byte(parts[2])}}}, lamps)
		assert.Equal(t, want, values(found.Rows, "n"), condition)
	}
}

func TestSortPutsAbsentValuesLast(t *testing.T) {
	for terms, want := range map[string]string{"price": "2134", "-price": "3124", "name": "4132", "-stock -n": "1243"} {
		assert.Equal(t, want, values(run(t, Query{Sort: strings.Fields(terms)}, lamps).Rows, "n"), terms)
	}
}

func TestPagesJoinUpToTheWholeSortedList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.IntRange(0, 5), 0, 40).Draw(t, "keys")
		var rows [][]byte
		var want, got []int
		for n, key := range keys {
			rows, want = append(rows, row(fmt.Sprintf(`{"n":%d,"key":%d}`, n, key), true)), append(want, n)
		}
		q := Query{Limit: rapid.IntRange(1, 6).Draw(t, "limit"), MaxBytes: rapid.IntRange(0, 100).Draw(t, "bytes")}
		if rapid.Bool().Draw(t, "sorted") {
			q.Sort = []string{"-key"}
			slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(keys[b], keys[a]) })
		}
		for next := new(0); next != nil; {
			q.Offset = *next
			page := run(t, q, rows...)
			require.Equal(t, len(keys), page.Total)
			for _, record := range page.Rows {
				got = append(got, 0)
				require.NoError(t, json.Unmarshal(record.Get("n"), &got[len(got)-1]))
			}
			next = page.NextOffset
		}
		require.Equal(t, want, got)
	})
}

func TestWhatIsLeftOutIsCounted(t *testing.T) {
	rows := [][]byte{lamps, row(`{"n":5}`, false), []byte(`{"format":"json","text":"","error":{"code":"timeout"}}`)}
	found := run(t, Query{Select: []string{"size", "n", "colour"}}, rows...)
	assert.Equal(t, []int{4, 1, 1}, []int{found.Total, found.Incomplete, found.Failed})
	assert.Equal(t, []string{"size.w", "n", "colour", "_url"}, found.Columns)
	assert.Equal(t, []string{"colour"}, found.Unknown)
	assert.Equal(t, 5, run(t, Query{Incomplete: true}, rows...).Total)
}

func TestABadQueryNamesItsArgument(t *testing.T) {
	for want, q := range map[string]Query{
		"where[0]: needs an op":    {Where: []Condition{{Field: "a", Op: "like"}}},
		"where[0]: needs a field":  {Where: []Condition{{Op: "exists"}}},
		"where[0]: lt needs a val": {Where: []Condition{{Field: "a", Op: "lt"}}},
		"sort":                     {Sort: []string{"-"}},
		"select":                   {Select: make([]string, maxTerms+1)},
	} {
		_, err := NewScan(q, Layout{})
		require.ErrorContains(t, err, want)
	}
	scan, _ := NewScan(Query{}, Layout{})
	require.ErrorContains(t, scan.Add([]byte(`{"format":"markdown"}`)), "not extracted records")
}

func TestColumnsKeepTheSchemasOrderWhenTheFirstPageLacksFields(t *testing.T) {
	var records []Record
	for _, data := range []string{`{"sku":1,"rare":1}`, `{"title":1,"price":1,"sku":1}`, `{"price":1,"late":1}`} {
		records = append(records, Flatten("u", `{"data":`+data+`}`, "")...)
	}
	assert.Equal(t, []string{"title", "price", "sku", "rare", "late", URLField}, columnsOf(records))
}

func TestFormulasStayTextInCSV(t *testing.T) {
	records := Flatten("u", `{"data":{"=h":"=1+1","b":" +1","c":"\t@x","d":"-2","e":-2,"f":"a,\"b\"\nc","g":null,"h":["=x"],"i":"＝1","j":"a=b"}}`, "")
	var out strings.Builder
	require.NoError(t, WriteCSV(&out, columnsOf(records), records))
	lines, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, "'=h", lines[0][0])
	assert.Equal(t, []string{"'=1+1", "' +1", "'\t@x", "'-2", "-2", "a,\"b\"\nc", "", `["=x"]`, "'＝1", "a=b", "u"}, lines[1])
}

func TestCSVHoldsNoControlCharacters(t *testing.T) {
	records := Flatten("u", `{"data":{"a\u001b":"\u001b[2J\u0000\u009b","b":["\u001b`+"\u009d\x7f"+`"],"c":"1\t2\r\n3\r4","d":"\u0007=1"}}`, "")
	var out strings.Builder
	require.NoError(t, WriteCSV(&out, columnsOf(records), records))
	assert.Equal(t, "a\ufffd,b,c,d,_url\n\ufffd[2J\ufffd\ufffd,"+`"[""\u001b\u009d\u007f""]"`+",\"1\t2\n3\n4\",'\ufffd=1,u\n", out.String())
}
