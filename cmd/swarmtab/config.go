package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"
)

func newConfigCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "config [KEY [VALUE]]",
		Short: "Show or change the owner's settings",
		Long:  "Shows all settings or one, or changes one. A change is stored, and applies at once.\nA dot reaches into a group; a list is JSON or has commas; null restores the default.",
		Example: "  swarmtab config max_agents 20\n  swarmtab config gates.upload deny\n" +
			"  swarmtab config local_origins http://localhost:3000,http://localhost:8080",
		Args: cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := anyServer(cmd.Context(), cmd)
			if err != nil {
				return err
			}
			var current json.RawMessage
			if err := client.Do(cmd.Context(), http.MethodGet, "/owner/settings", nil, &current); err != nil {
				return err
			}
			if len(args) == 0 {
				return printJSON(cmd.OutOrStdout(), current)
			}
			key := strings.ReplaceAll(strings.ToLower(args[0]), "-", "_")
			if len(args) == 2 {
				patch := patchFor(key, settingValue(key, args[1], gjson.GetBytes(current, key)))
				before := gjson.GetBytes(current, "search")
				if err := client.Do(cmd.Context(), http.MethodPatch, "/owner/settings", patch, &current); err != nil {
					return err
				}
				explainProviderChange(cmd, before, gjson.GetBytes(current, "search"))
			}
			value := gjson.GetBytes(current, cmp.Or(standInFor(key), key))
			if !value.Exists() {
				return fmt.Errorf("there is no setting %q: `swarmtab config` lists them", args[0])
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), value.String())
			return err
		},
	}
}

const searchKey = "search.key"

// standInFor names the setting that says whether a secret is set, since a secret is never read back. It is empty for
// any other setting.
func standInFor(key string) string {
	return map[string]string{searchKey: "search", "firecrawl_webhook_secret": "firecrawl_webhook_signed"}[key]
}

// explainProviderChange says what became of the last provider's key and address, and what the new one still needs.
func explainProviderChange(cmd *cobra.Command, before, after gjson.Result) {
	old, provider := before.Get("provider").Str, after.Get("provider").Str
	if provider == "" || provider == old {
		return
	}
	if old != "searxng" && before.Get("configured").Bool() {
		cmd.PrintErrf("The key for %s was deleted.\n", old)
	}
	if address := after.Get("base_url").Str; old != "" && address != "" {
		cmd.PrintErrf("Searches still go to %s, as does any key. `swarmtab config search.base_url null` changes that.\n", address)
	}
	if lack := searchLack(after); lack != "" {
		cmd.PrintErrln(lack)
	}
}

// searchLack says how to set what the chosen search provider still needs, if anything.
func searchLack(search gjson.Result) string {
	switch provider := search.Get("provider").Str; {
	case search.Get("configured").Bool():
		return ""
	case provider == "searxng":
		return "Set the address of your SearXNG with `swarmtab config search.base_url URL`."
	default:
		return fmt.Sprintf("Set the key for %s with `swarmtab config %s KEY`.", provider, searchKey)
	}
}

// settingValue reads what was typed as the kind of value that the setting holds.
func settingValue(key, typed string, present gjson.Result) any {
	isText := present.Type == gjson.String || standInFor(key) != ""
	switch {
	case typed == "null":
		return nil
	case present.IsArray() && !strings.HasPrefix(typed, "["):
		return append([]string{}, strings.FieldsFunc(typed, func(char rune) bool { return char == ',' || char == ' ' })...)
	case present.IsBool():
		typed = strings.ToLower(typed)
	}
	if !isText && json.Valid([]byte(typed)) {
		return json.RawMessage(typed)
	}
	return typed
}

func patchFor(key string, value any) any {
	for _, name := range slices.Backward(strings.Split(key, ".")) {
		value = map[string]any{name: value}
	}
	return value
}
