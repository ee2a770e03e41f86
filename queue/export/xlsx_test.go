package export

import (
	"archive/zip"
	"encoding/xml"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/queue/query"
)

// cellsOf reads a sheet without excelize, and gives each cell as its type, a colon and its value.
func cellsOf(t require.TestingT, workbook string, sheet int) map[string]string {
	parts, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))
	require.NoError(t, err)
	source, err := fs.ReadFile(parts, "xl/worksheets/sheet"+strconv.Itoa(sheet)+".xml")
	require.NoError(t, err)
	var parsed struct {
		Cells []struct {
			Place string `xml:"r,attr"`
			Type  string `xml:"t,attr"`
			Value string `xml:"v"`
			Text  string `xml:"is>t"`
		} `xml:"sheetData>row>c"`
	}
	require.NoError(t, xml.Unmarshal(source, &parsed))
	cells, escape := map[string]string{}, regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)
	for _, cell := range parsed.Cells {
		cells[cell.Place] = strings.TrimSuffix(cell.Type, "lineStr") + ":" + cell.Value + escape.ReplaceAllStringFunc(cell.Text, func(code string) string {
			char, _ := strconv.ParseInt(code[2:6], 16, 32)
			return string(rune(char))
		})
	}
	return cells
}

func TestACellHasItsValuesType(t *testing.T) {
	for value, want := range map[string]string{
		`"00123"`: "in:00123", `"=1+1"`: "in:=1+1", `"1e5"`: "in:1e5", `"2024-01-02"`: "in:2024-01-02", `["a"]`: `in:["a"]`, `true`: "b:1",
		`12.50`: ":12.5", `-999999999999999`: ":-999999999999999", `1e3`: ":1000", `0`: ":0", `null`: "",
		`1000000000000001`: "in:1000000000000001", `12345678901234567890123`: "in:12345678901234567890123",
		`0.12345678901234567`: "in:0.12345678901234567", `1e-400`: "in:1e-400",
	} {
		workbook, result := written(t, XLSX, jobOf(t, properties(`"v":{}`), "", dataRow("u", `{"v":`+value+`}`, true)))
		assert.Equal(t, want, cellsOf(t, workbook, 1)["A2"], value)
		assert.Equal(t, want == "in:"+value && value[0] != '[', len(result.Notes) == 1, value)
	}
}

func TestAnyTextComesBackFromACell(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"_", "x", "_x000A", "_x005F_", "_x0041_", "\x00", "\x1b", "\x7f", "-", "\r", "\n", "\t", " ", "<&\"", "\uffff", "😀"})
	job := func(text string) Job {
		return jobOf(t, properties(`"v":{}`), "", dataRow("u", encode(object{"v": text}), true))
	}
	var all []string
	rapid.Check(t, func(t *rapid.T) { all = append(all, strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "text"), "")) })
	text := strings.Join(all, "|")
	workbook, _ := written(t, XLSX, job(text))
	assert.Equal(t, "in:"+text, cellsOf(t, workbook, 1)["A2"])
}

func TestLongTextGoesOnInFurtherColumns(t *testing.T) {
	long := strings.Repeat("a", 32_766) + "😀" + strings.Repeat("\x01", 5000)
	workbook, result := written(t, XLSX, jobOf(t, properties(`"v":{},"w":{}`), "",
		dataRow("u", encode(object{"v": long, "w": strings.Repeat("é", 32_767)}), true)))
	cells := cellsOf(t, workbook, 1)
	assert.Equal(t, "in:vin:win:v (2)in:v (3)in:_url", cells["A1"]+cells["B1"]+cells["C1"]+cells["D1"]+cells["E1"])
	assert.True(t, long == cells["A2"][3:]+cells["C2"][3:]+cells["D2"][3:])
	assert.Len(t, cells["B2"], len("in:")+2*32_767)
	assert.Contains(t, result.Notes[0], `"v".`)
}

func TestRowsGoOnInFurtherSheets(t *testing.T) {
	job := jobOf(t, properties(lampList), "", dataRow("u", `{"lamps":[{"watts":1},{"watts":2},{"watts":3},{"watts":4}]}`, true))
	var out strings.Builder
	result, err := job.run(nil, func(table *query.Table) ([]string, error) { return writeXLSX(&out, table, job.TempDir, 3) })
	require.NoError(t, err)
	second := cellsOf(t, out.String(), 2)
	assert.Equal(t, []string{":2", "in:watts", ":3", ":4"}, []string{cellsOf(t, out.String(), 1)["B3"], second["B1"], second["B2"], second["B3"]})
	assert.Contains(t, result.Notes[0], "has 2 sheets")
}

// Some readers show escapes as they are written.
func TestOrdinaryUnderscoresAreNotEscaped(t *testing.T) {
	const text = "linux_x86_64 photo_x2.png a_x12345_b _x_ _x"
	assert.Equal(t, []string{text}, cellTexts(text))
}
