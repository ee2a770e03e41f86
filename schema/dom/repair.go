package dom

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"
)

const (
	// maxAttributes bounds the cost of looking up an attribute. A stray quote can turn a
	// paragraph's words into attributes.
	maxAttributes = 5000
	// maxTreeSize bounds a repaired tree, in the units of sizeOf: about half a gigabyte.
	maxTreeSize = 2 * MaxTags
	// maxTrials bounds how often the start of one page is parsed to measure it.
	maxTrials = 16
)

var errTangled = &TooLargeError{"has more broken markup than can be repaired"}

// repair runs the full parser, which fixes any markup as a browser does. It reopens every unclosed formatting element
// in each later block, so a small page can produce a huge tree, and the parser cannot be monitored while it runs. So at
// each offset where the tags show that the tree may have grown by maxTreeSize, the page up to there is parsed as a
// trial and measured. Few real pages need a trial.
func repair(source string) (*html.Node, error) {
	trials, ok := riskyOffsets(source)
	if !ok {
		return nil, errTangled
	}
	for _, end := range trials {
		if _, err := parseWithinLimits(source[:end]); err != nil {
			return nil, err
		}
	}
	return parseWithinLimits(source)
}

func parseWithinLimits(source string) (*html.Node, error) {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil { // the parser's only error of its own
		return nil, &TooLargeError{fmt.Sprintf("is nested more than %d elements deep", MaxDepth)}
	}
	size := 0
	for n := range Elements(root) {
		if len(n.Attr) > maxAttributes {
			return nil, &TooLargeError{fmt.Sprintf("has an element with more than %d attributes", maxAttributes)}
		}
		size += sizeOf(len(n.Attr))
	}
	if size > maxTreeSize {
		return nil, errTangled
	}
	return root, nil
}

// sizeOf is an element's memory, in bare elements.
func sizeOf(attributes int) int { return 1 + attributes/3 }
