package surface

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/tool"
)

// frozen takes a surface through its file's form.
func frozen(describe func(Surface)) Surface {
	described, read := Surface{}, Surface{}
	describe(described)
	read.AddText("# a comment\r\n\r\n" + described.String())
	return read
}

func toolWith[Args any]() Surface {
	handle := func(context.Context, *tool.Call, Args) (tool.Result, error) { return tool.Result{}, nil }
	return frozen(func(s Surface) {
		s.AddTools([]tool.Tool{tool.WithActions("site", "", tool.Reads, tool.On("crawl", handle))})
	})
}

type (
	urlArg struct {
		URL string `json:"url" required:"true"`
	}
	scopeArg struct {
		Scope string `json:"scope" enum:"host,path"`
	}
	limitArg struct {
		Limit int `json:"limit" min:"1" max:"64"`
	}
)

func TestArgumentsMayOnlyBeAddedOrLoosened(t *testing.T) {
	released := toolWith[struct {
		urlArg
		scopeArg
		limitArg
	}]()
	assert.Empty(t, toolWith[struct {
		URL   tool.Strings `json:"url"`
		Scope string       `json:"scope" enum:"host,path,domain"`
		Limit int          `json:"limit" min:"0" max:"100"`
		Added []urlArg     `json:"added"`
	}]().Breaks(released))

	assert.Equal(t, []string{"tool site crawl .limit is gone"}, toolWith[struct {
		urlArg
		scopeArg
	}]().Breaks(released))

	assert.Equal(t, []string{
		"tool site crawl newly requires added",
		"tool site crawl newly requires scope",
		"tool site crawl .limit newly requires at least 2",
		"tool site crawl .limit newly requires at most 8",
		`tool site crawl .scope has lost: "path"`,
		"tool site crawl .url has lost: string",
	}, toolWith[struct {
		URL   int    `json:"url" required:"true"`
		Scope string `json:"scope" enum:"host" required:"true"`
		Limit int    `json:"limit" min:"2" max:"8"`
		Added string `json:"added" required:"true"`
	}]().Breaks(released))
}

func TestResultsMayOnlyGainFields(t *testing.T) {
	reply := func(json string) Surface { return frozen(func(s Surface) { s.AddJSON("reply", gjson.Parse(json)) }) }
	released := reply(`{"total": 1, "rows": [{"url": "a"}]}`)
	assert.Empty(t, reply(`{"total": 2, "rows": [{"url": "b", "title": "B"}], "more": true}`).Breaks(released))
	assert.Equal(t, []string{"reply has lost: .total number", "reply .rows[] has lost: .url string"},
		reply(`{"total": "1", "rows": [{"link": "a"}]}`).Breaks(released))

	type optionalURL struct {
		URL string `json:"url,omitempty"`
	}
	assert.Equal(t, []string{"type row has lost: .url is always set"},
		frozen(addAsRow[optionalURL]).Breaks(frozen(addAsRow[urlArg])))
}

func TestATypeLacksTheFieldsThatItDoesNotDeclare(t *testing.T) {
	type item struct {
		URL string `json:"url"`
	}
	type page struct {
		Rows  []item          `json:"rows"`
		ByURL map[string]item `json:"by_url"`
		Data  json.RawMessage `json:"data"`
	}
	declared, seen := Surface{}, Surface{}
	declared.AddGoShapes("go", page{})
	declared.AddTypeScript("node", "export interface base {\n  rows: {url: string}[];\n}\nexport interface page extends base {\n  by_url: Record<string, {url: string}>;\n  data: unknown;\n}\n")
	seen.AddJSON("reply", gjson.Parse(`{"rows": [{"url": "a", "title": "A"}], "by_url": {"a": {"url": "a", "hash": "1"}}, "data": {"any": 1}, "total": 1}`))
	seen.AddJSON("reply csv", gjson.Parse(`{"csv": ""}`))
	for _, sdk := range []string{"go", "node"} {
		assert.Equal(t, []string{sdk + " page.total", sdk + " page.by_url.a.hash", sdk + " page.rows.title"}, declared.Lacks(sdk, "page", seen, "reply"))
	}
}

func addAsRow[T any](s Surface) { AddType[T](s, "row") }

func TestCommandsKeepTheirOperandsAndFlags(t *testing.T) {
	command := func(operands cobra.PositionalArgs, flags ...string) Surface {
		cmd := &cobra.Command{Use: "map", Args: operands}
		for _, name := range flags {
			cmd.Flags().Bool(name, false, "")
		}
		_ = cmd.MarkFlagRequired("needed")
		return frozen(func(s Surface) { s.AddCommand(cmd) })
	}
	released := command(cobra.ExactArgs(1), "json")
	assert.Empty(t, command(cobra.MinimumNArgs(1), "json", "csv").Breaks(released))
	assert.Equal(t, []string{"command map has lost: --json bool", "command map has lost: takes 1 operands", "command map newly requires --needed"},
		command(cobra.ExactArgs(2), "needed").Breaks(released))
}

func TestTypeScriptMethodsMayGainOnlyOptionalParameters(t *testing.T) {
	class := func(members string) Surface {
		return frozen(func(s Surface) { s.AddTypeScript("node", "export class Client {\n"+members+"\n}\n") })
	}
	released := class("  wait(job: string, then?: (a: A, b: B) => void): Promise<'done'>;")
	assert.Empty(t, class("  wait(job: string, then?: Map<A, B>, more?: number): Promise<'done' | 'paused'>;").Breaks(released))
	assert.Equal(t, []string{"node Client .wait has lost: 'done'", "node Client .wait newly requires at least 2"},
		class("  wait(job: string, then: () => void): Promise<'over'>;").Breaks(released))
}
