package catalog

import (
	"encoding/json"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/pattern"
)

const maskedNote = "\nParts of this are masked: " + scope.Mask + " stands for a secret, or for what the owner typed. " +
	"An address that holds it is not real; click its link instead."

// sayingMasked adds a sentence to a result whose text has been masked.
func sayingMasked(result tool.Result, err error) (tool.Result, error) {
	if scope.HoldsMask(result.Text) {
		result.Text += maskedNote
	}
	return result, err
}

// liveEnvelope is the data that was extracted from the open page.
type liveEnvelope struct {
	schema.Envelope
	// Masked says that masking changed the page's text or the data.
	Masked bool `json:"masked,omitempty"`
}

// envelopeResult is never complete if a value holds the mask, or was read from text that does, as 0.5 from "[secret].50".
func envelopeResult(doc *dom.Document, encoded string) (tool.Result, error) {
	var envelope liveEnvelope
	if err := json.Unmarshal([]byte(encoded), &envelope); err != nil {
		return tool.Result{}, err
	}
	inData, onPage := scope.HoldsMask(string(envelope.Data)), scope.HoldsMask(dom.Text(doc.Root))
	text := tool.Untrusted(encoded)
	if envelope.Masked = inData || onPage; envelope.Masked {
		envelope.Complete = envelope.Complete && !inData && !readFromMasked(doc, envelope.Sources)
		changed, err := tool.JSON(envelope)
		if err != nil {
			return tool.Result{}, err
		}
		encoded = string(changed)
		text = tool.Untrusted(encoded) + "\nThe page was masked before it was read, so a value may be changed or missing."
	}
	return tool.Result{Text: text, Data: extended{json.RawMessage(encoded), map[string]any{"url": doc.URL}}}, nil
}

func readFromMasked(doc *dom.Document, sources map[string]schema.Source) bool {
	for _, source := range sources {
		selector, err := new(pattern.Budget).Selector(source.At)
		if err != nil {
			continue // a path in the page's structured data
		}
		for n := range doc.Root.Descendants() {
			if n.Type == html.ElementNode && selector.Match(n) && scope.HoldsMask(dom.Text(n)) {
				return true
			}
		}
	}
	return false
}
