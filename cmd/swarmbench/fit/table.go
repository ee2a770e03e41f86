package fit

import (
	"fmt"
	"regexp"

	"github.com/swarmtab/swarmtab/schema/weigh"
)

// weightLine matches the start of a line of weights.txt, up to the weight in use.
var weightLine = regexp.MustCompile(`(?m)^([ \t]*([^#\s]\S*)[ \t]+-?\d+)([ \t]+-?\d+)`)

// Rewrite puts weights into the second column of a file in the format of weights.txt, and changes nothing else.
func Rewrite(file string, weights weigh.Table) string {
	return weightLine.ReplaceAllStringFunc(file, func(line string) string {
		parts := weightLine.FindStringSubmatch(line)
		weight, ok := weights[weigh.Feature(parts[2])]
		if !ok {
			return line
		}
		return fmt.Sprintf("%s %*d", parts[1], len(parts[3])-1, weight)
	})
}
