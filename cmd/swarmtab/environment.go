package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/swarmtab/swarmtab/deploy/datadir"
)

const dataDirFlag = "data-dir"

func variableOf(flag string) string {
	return "SWARMTAB_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// flagsFromEnvironment gives each flag that was not typed the value of its SWARMTAB_* variable.
func flagsFromEnvironment(cmd *cobra.Command, _ []string) error {
	var problems []error
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		name := variableOf(flag.Name)
		if value := strings.TrimSpace(os.Getenv(name)); value != "" && !flag.Changed {
			if err := cmd.Flags().Set(flag.Name, value); err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", name, err))
			}
		}
	})
	return errors.Join(problems...)
}

func dataDir(cmd *cobra.Command) (datadir.Dir, error) {
	path := cmd.Flag(dataDirFlag).Value.String()
	if path == "" {
		path = os.Getenv(variableOf(dataDirFlag))
	}
	if path == "" {
		base, err := userDataDir()
		if err != nil {
			return "", fmt.Errorf("there is no default data folder (%w): pass --data-dir", err)
		}
		path = filepath.Join(base, "swarmtab")
	}
	path, err := filepath.Abs(path)
	return datadir.Dir(path), err
}

func userDataDir() (string, error) {
	if runtime.GOOS == "darwin" {
		return os.UserConfigDir() // ~/Library/Application Support
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}
