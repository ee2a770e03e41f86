package clients

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestOtherProgramsReadAnExport(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/lamp": `<script type="application/ld+json">{"@type": "Product", "sku": "00123",
		"name": "=1+1 _x000A_ \u001b", "serial": 9007199254740993, "batch": 12345678901234567890123, "price": 12.5, "tags": ["a", "é"]}</script>`}).URL
	schema := json.RawMessage(`{"type": "object", "properties": {"sku": {"type": "string"}, "name": {"type": "string"}, "never": {"type": "boolean"},
		"serial": {"type": "integer"}, "batch": {"type": "integer"}, "price": {"type": "number"}, "tags": {"type": "array", "items": {"type": "string"}}}}`)
	agent := rig.Serve(t, "--allow-local").Agent()
	job := agent.Site("batch", rig.Args{"urls": []string{site + "/lamp", site + "/gone"}, "schema": schema}).Data("job").Str
	agent.Wait(job)
	export := func(format string) string {
		return agent.Site("export", rig.Args{"job": job, "format": format}).Data("path").Str
	}
	parquet, workbook := export("parquet"), export("xlsx")

	t.Run("hyparquet", func(t *testing.T) {
		require.Equal(t, `[{"sku":"00123","name":"=1+1 _x000A_ \u001b","never":null,"serial":"9007199254740993n","batch":"12345678901234567890123",`+
			`"price":12.5,"tags":["a","é"],"_url":"/lamp","_error":null},{"sku":null,"name":null,"never":null,"serial":null,"batch":null,`+
			`"price":null,"tags":null,"_url":"/gone","_error":"the site answered 404 Not Found"}]`+"\n",
			strings.ReplaceAll(node(t, nil, "parquet.mjs", parquet), site, ""))
	})
	t.Run("LibreOffice", func(t *testing.T) {
		if _, err := exec.LookPath("soffice"); err != nil {
			t.Skip("LibreOffice is too large for `make test` to install")
		}
		dir := t.TempDir()
		const quotingText = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true"
		out, err := exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+dir, "--headless",
			"--convert-to", quotingText, "--outdir", dir, workbook).CombinedOutput()
		require.NoError(t, err, "%s", out)
		table, err := os.ReadFile(filepath.Join(dir, job+".csv"))
		require.NoError(t, err, "%s", out)
		require.Equal(t, `"sku","name","never","serial","batch","price","tags","_url","_error"
"00123","=1+1 _x000A_ `+"\x1b"+`",,"9007199254740993","12345678901234567890123",12.5,"[""a"",""é""]","/lamp",
,,,,,,,"/gone","the site answered 404 Not Found"
`, strings.ReplaceAll(string(table), site, ""))
	})
}
