package surface

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// mostOperands is where the search for a command's limit on operands ends.
const mostOperands = 4

// AddCommand adds cmd and the commands under it, with their operands and flags.
func (s Surface) AddCommand(cmd *cobra.Command) {
	subject := "command " + cmd.CommandPath()
	s.add(subject)
	for count := range mostOperands {
		if cmd.ValidateArgs(make([]string, count)) == nil {
			s.add(subject, fmt.Sprintf("takes %d operands", count))
		}
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		s.add(subject, "--"+flag.Name+" "+flag.Value.Type())
		if flag.Shorthand != "" {
			s.add(subject, "-"+flag.Shorthand+" for --"+flag.Name)
		}
		if flag.Annotations[cobra.BashCompOneRequiredFlag] != nil {
			s.add(subject, demand+"--"+flag.Name)
		}
	})
	for _, child := range cmd.Commands() {
		s.AddCommand(child)
	}
}
