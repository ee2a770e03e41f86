package surface

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	exportLine = regexp.MustCompile(`^export (class|interface|type) (\w+)(?:.* extends (\w+))?`)
	// memberLine gives a member's name, its ? if it is optional, its parameters if it is a method, and its type.
	memberLine = regexp.MustCompile(`^  (?:readonly )?([\w.\[\]]+)(\?)?(?:(?:<.*?>)?(\(.*\)))?(?:: (.*))?;$`)
	brackets   = regexp.MustCompile(`<[^<>]*>|\([^()]*\)|\{[^{}]*\}`)
	typeWord   = regexp.MustCompile(`'[^']*'|\w+`)
)

// AddTypeScript adds what a declaration file exports. It expects a line for each member.
// A member's type is recorded as the words in it, so that it may gain a field or an alternative.
func (s Surface) AddTypeScript(prefix, declarations string) {
	var owner string
	fewest := map[string]int{} // of the arguments that any overload of a method needs
	for _, line := range strings.Split(declarations, "\n") {
		if export := exportLine.FindStringSubmatch(line); export != nil {
			owner = prefix + " " + export[2]
			s.add(owner, export[1])
			if export[3] != "" {
				s.add(owner, "extends "+export[3])
			}
			if export[1] == "type" {
				owner = "" // these are generated from the tools
			}
		}
		member := memberLine.FindStringSubmatch(line)
		if member == nil || owner == "" {
			continue
		}
		subject, optional, parameters := owner+" ."+member[1], member[2] != "", member[3]
		s.add(subject, typeWord.FindAllString(member[4], -1)...)
		switch {
		case parameters != "":
			list := parameterList(parameters)
			for position := range list {
				s.add(subject, fmt.Sprint("takes argument ", position+1))
			}
			needed := len(slices.DeleteFunc(list, func(parameter string) bool { return strings.Contains(parameter, "?:") }))
			if earlier, overloaded := fewest[subject]; !overloaded || needed < earlier {
				fewest[subject] = needed
			}
		case optional:
		case strings.HasSuffix(owner, "Options"):
			s.add(owner, demand+member[1])
		default:
			s.add(subject, "is always set")
		}
	}
	for subject, needed := range fewest {
		s.add(subject, fmt.Sprint(atLeast, needed))
	}
}

// parameterList splits "(a: A<B, C>, d?: D)" at the commas between parameters.
func parameterList(parameters string) []string {
	inner := strings.ReplaceAll(parameters[1:len(parameters)-1], "=>", "")
	for brackets.MatchString(inner) {
		inner = brackets.ReplaceAllString(inner, "")
	}
	return strings.FieldsFunc(inner, func(r rune) bool { return r == ',' })
}
