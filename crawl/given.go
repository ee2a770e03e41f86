package crawl

import (
	"fmt"

	"github.com/swarmtab/swarmtab/crawl/scope"
)

// GivenURL is NormalizeURL for an address that a caller gives anew, and refuses a masked one. Stored work may hold
// such an address, and must still open and run.
func GivenURL(arg, typed string) (string, error) {
	if err := RefuseMasked(arg, typed); err != nil {
		return "", err
	}
	return NormalizeURL(arg, typed)
}

// RefuseMasked returns a *schema.ArgError if the address in the argument arg holds scope.Mask.
func RefuseMasked(arg, address string) error {
	if scope.HoldsMask(address) {
		return badArg(arg, "%v", scope.ErrMasked)
	}
	return nil
}

// CompileGiven is Compile for a spec that a caller gives anew, and refuses masked addresses. A spec that follows an
// earlier job has that job's addresses, which pass.
func CompileGiven(spec Spec, limits Limits) (*Plan, error) {
	if spec.Past != nil {
		return Compile(spec, limits)
	}
	for i, url := range spec.URLs {
		if err := RefuseMasked(spec.urlArg(i), url); err != nil {
			return nil, err
		}
	}
	for i, example := range spec.Page.Examples {
		if err := RefuseMasked(fmt.Sprintf("examples[%d].url", i), example.URL); err != nil {
			return nil, err
		}
	}
	return Compile(spec, limits)
}

// urlArg names the argument that gave s.URLs[i].
func (s Spec) urlArg(i int) string {
	if s.Kind == KindBatch {
		return fmt.Sprintf("urls[%d]", i)
	}
	return "url"
}
