package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/swarmtab/swarmtab/api/catalog"
	"github.com/swarmtab/swarmtab/api/tool"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// siteFlags are a site action's arguments as flags, made from its declaration.
type siteFlags struct {
	arguments map[string]tool.Schema
	flags     *pflag.FlagSet
	webhook   webhookFlags
	space     string
	output    string
	noWait    bool
}

// addSiteFlags gives cmd a flag for each argument of the action but those in without.
func addSiteFlags(cmd *cobra.Command, action string, without ...string) *siteFlags {
	f := &siteFlags{arguments: catalog.SiteArguments(action).Properties, flags: cmd.Flags()}
	for _, name := range append(without, "token_budget") { // a terminal has no model to sample
		delete(f.arguments, name)
	}
	if _, takesOne := f.arguments["webhook"]; takesOne {
		delete(f.arguments, "webhook")
		f.webhook.register(f.flags)
	}
	if _, detaches := f.arguments["detach"]; detaches {
		f.flags.BoolVar(&f.noWait, "no-wait", false, "start the job detached, print its ID and return; needs a space")
	}
	for name, argument := range f.arguments {
		usage := argument.Help
		if argument.Enum != nil {
			usage = strings.Join(argument.Enum, ", ") + ": " + usage
		}
		switch {
		case isDocument(argument):
			f.flags.String(name, "", "JSON `file`: "+usage)
		case argument.Type == "array":
			f.flags.StringArray(name, nil, usage+" (repeatable)")
		case argument.Type == "boolean":
			f.flags.Bool(name, false, usage)
		case argument.Type == "integer":
			f.flags.Int(name, 0, usage)
		case argument.Type == "number":
			f.flags.Float64(name, 0, usage)
		default:
			f.flags.String(name, "", usage)
		}
	}
	f.flags.StringVar(&f.space, "space", "", "work in the saved space of this `name`: with its login, and in a job that can be resumed")
	addOutputFlag(cmd, &f.output)
	return f
}

func addOutputFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "output", "o", "", "write the results to this `file`")
}

func isDocument(argument tool.Schema) bool {
	return argument.Type == "object" || argument.Type == "array" && argument.Items.Type == "object"
}

// args adds the flags that were typed to the positional arguments.
func (f *siteFlags) args(args swarmtab.Args) (_ swarmtab.Args, err error) {
	for name, argument := range f.arguments {
		switch flag := f.flags.Lookup(name); {
		case !flag.Changed:
		case isDocument(argument):
			args[name], err = readSavedJSON("--"+flag.Name, flag.Value.String())
		case argument.Type == "array":
			args[name] = flag.Value.(pflag.SliceValue).GetSlice()
		case argument.Type == "string":
			args[name] = flag.Value.String()
		case argument.Type == "number" && !json.Valid([]byte(flag.Value.String())): // NaN and Inf parse as floats
			err = fmt.Errorf("--%s: %s is not a finite number", flag.Name, flag.Value)
		default:
			args[name] = json.RawMessage(flag.Value.String())
		}
		if err != nil {
			return nil, err
		}
	}
	return args, nil
}

// run calls use with the action's arguments, and an agent that may reach urls.
func (f *siteFlags) run(cmd *cobra.Command, urls []string, positional swarmtab.Args, use func(*agent, swarmtab.Args) error) error {
	args, err := f.args(positional)
	if err != nil {
		return err
	}
	receiver, err := f.webhook.addTo(args)
	if err != nil {
		return err
	}
	a, err := startAgent(cmd, slices.Concat(urls, receiver), f.space)
	if err != nil {
		return err
	}
	defer a.close()
	return use(a, args)
}
