package catalog_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/catalog"
	"github.com/swarmtab/swarmtab/api/tool"
)

var update = flag.Bool("update", false, "rewrite the files that are generated from the catalogue")

const (
	referencePath = "../../docs/tools.md"
	referenceHead = "# Tool reference\n\n" +
		"`make generate` writes this page from the catalogue. Each tool is `POST /v1/<tool>` over REST, and has the same name\n" +
		"over MCP. [The API](api.md) covers sessions, results and errors.\n"
)

func TestTheReferenceMatchesTheCatalogue(t *testing.T) {
	page := referenceHead
	for _, declared := range new(catalog.Catalog).Tools() {
		page += describeTool(declared)
	}
	requireGenerated(t, referencePath, page)
}

func requireGenerated(t *testing.T, path, content string) {
	t.Helper()
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	}
	written, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, content, string(written), "run `make generate`")
}

func describeTool(declared tool.Tool) string {
	text := fmt.Sprintf("\n## %s\n\n%s\n", declared.Name, strings.ReplaceAll(declared.Description, "\n", "\n\n"))
	if declared.Actions == nil {
		return text + argumentTable(declared.InputSchema, nil)
	}
	if declared.DefaultAction != "" {
		text += fmt.Sprintf("\nWith no arguments, the action is `%s`.\n", declared.DefaultAction)
	}
	described := map[string]string{} // the action under which each row first stands
	for _, action := range declared.Actions {
		arguments := action.Arguments()
		text += fmt.Sprintf("\n### %s %s\n", declared.Name, action.Name)
		repeated := map[string][]string{}
		text += argumentTable(arguments, func(name, row string) bool {
			first, seen := described[row]
			if seen && !slices.Contains(arguments.Required, name) {
				repeated[first] = append(repeated[first], "`"+name+"`")
				return true
			}
			described[row] = action.Name
			return false
		})
		for _, first := range slices.Sorted(maps.Keys(repeated)) {
			text += fmt.Sprintf("\nAs for %s: %s.\n", first, strings.Join(repeated[first], ", "))
		}
		if len(arguments.Properties) == 0 {
			text += "\nNo further arguments.\n"
		}
	}
	return text
}

func argumentTable(arguments tool.Schema, skip func(name, row string) bool) string {
	var required, optional string
	for _, name := range slices.Sorted(maps.Keys(arguments.Properties)) {
		argument := arguments.Properties[name]
		row := fmt.Sprintf("| %s | %s |\n", typeOf(argument), strings.ReplaceAll(argument.Help, "|", `\|`))
		switch {
		case skip != nil && skip(name, name+row):
		case slices.Contains(arguments.Required, name):
			required += fmt.Sprintf("| `%s` (required) %s", name, row)
		default:
			optional += fmt.Sprintf("| `%s` %s", name, row)
		}
	}
	if required+optional == "" {
		return ""
	}
	return "\n| Argument | Type | Meaning |\n|---|---|---|\n" + required + optional
}

func typeOf(s tool.Schema) string {
	switch {
	case s.Enum != nil:
		return "`" + strings.Join(s.Enum, "`, `") + "`"
	case s.AnyOf != nil:
		var kinds []string
		for _, kind := range s.AnyOf {
			kinds = append(kinds, typeOf(kind))
		}
		return strings.Join(kinds, " or ")
	case s.Items != nil:
		return "list of " + typeOf(*s.Items)
	case s.Properties != nil:
		var fields []string
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			if field := s.Properties[name]; field.Enum != nil {
				name += " (" + strings.Join(field.Enum, ", ") + ")"
			}
			fields = append(fields, name)
		}
		return "{" + strings.Join(fields, ", ") + "}"
	case s.Minimum != nil && s.Maximum != nil:
		return fmt.Sprintf("%s, %.10g to %.10g", s.Type, *s.Minimum, *s.Maximum)
	}
	return s.Type
}
