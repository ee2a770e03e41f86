package swarmtab

import (
	"context"
	"encoding/json"
)

// Envelope is extracted data, with how far it can be trusted.
type Envelope struct {
	Data json.RawMessage `json:"data"`
	// Complete means validated, not empty and not truncated.
	Complete  bool `json:"complete"`
	Validated bool `json:"validated"`
	// Missing holds a JSON pointer for each property that was not found.
	Missing []string `json:"missing"`
	// Sources tells, by JSON pointer, where on the page each value stood.
	Sources   map[string]Source `json:"sources"`
	Truncated bool              `json:"truncated"`
	// Context is some of the page's text, when the data is incomplete.
	Context string `json:"context,omitempty"`
	Sampled bool   `json:"sampled,omitempty"`
	// Masked says that the open page had secrets masked. Data that this changed is not Complete.
	Masked bool `json:"masked,omitempty"`
}

// Source is a kind of evidence and a place in it.
type Source struct {
	Kind string `json:"kind"`
	At   string `json:"at"`
	// Confidence is the share of such values that are right; from 0.9 a value is sure. It is zero in a row that was
	// stored before sources had one.
	Confidence float64 `json:"confidence,omitempty"`
}

// ExtractSchema fills schema from the current page. If the result is incomplete
// and fallback is not nil, fallback gets that envelope as evidence, and what it
// returns becomes Data. Nothing has checked that, so it is neither Complete nor
// Validated, and has no Sources.
func (c *Client) ExtractSchema(ctx context.Context, schema any, fallback func(evidence Envelope) (any, error)) (Envelope, error) {
	var envelope Envelope
	result, err := c.Read(ctx, Args{"format": "json", "schema": schema})
	if err == nil {
		err = result.Decode(&envelope)
	}
	if err != nil || envelope.Complete || fallback == nil {
		return envelope, err
	}
	data, err := fallback(envelope)
	if err != nil {
		return envelope, err
	}
	envelope.Validated, envelope.Sources = false, map[string]Source{}
	envelope.Data, err = json.Marshal(data)
	return envelope, err
}
