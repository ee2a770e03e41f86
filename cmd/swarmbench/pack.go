package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/recipe"
)

func packCommand(ctx context.Context, args []string) error {
	flags := pflag.NewFlagSet("swarmbench pack RECIPES.yaml...", pflag.ExitOnError)
	out := flags.String("out", "", "the `folder` of the pack, which gains a task for each file of recipes")
	cache := flags.String("cache", "", "the `folder` for unpacked packages (default swarmbench in your cache folder)")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *out == "" || flags.NArg() == 0 {
		return errors.New("usage: swarmbench pack --out FOLDER RECIPES.yaml")
	}
	if *cache == "" {
		home, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("--cache is needed: %w", err)
		}
		*cache = filepath.Join(home, "swarmbench")
	}
	for _, file := range flags.Args() {
		if err := buildTask(ctx, file, *cache, *out); err != nil {
			return err
		}
	}
	return nil
}

// buildTask writes the task that has the name of a file of recipes.
func buildTask(ctx context.Context, file, cache, out string) error {
	recipes, err := recipe.Load(file)
	if err != nil {
		return err
	}
	sites := make([]pack.Site, len(recipes))
	for i, r := range recipes {
		root, err := recipe.Unpack(ctx, cache, r.Package)
		if err == nil {
			sites[i], err = r.Build(ctx, root)
		}
		if err != nil {
			return fmt.Errorf("site %s: %w", r.Name, err)
		}
	}
	return pack.Write(out, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), sites)
}
