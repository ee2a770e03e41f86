package swarmtab

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Result is a tool's whole answer.
type Result struct {
	Content           []Block `json:"content"`
	StructuredContent struct {
		Data json.RawMessage `json:"data,omitempty"`
	} `json:"structuredContent"`
	// Note is what the text says beyond the data, such as what to call next.
	Note string `json:"-"`
}

// Block is a text or an image.
type Block struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	Data     []byte `json:"data,omitempty"`
	MIMEType string `json:"mimeType,omitempty"`
}

// Text is the answer as a model would read it.
func (r *Result) Text() string {
	var texts []string
	for _, block := range r.Content {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Decode unmarshals structuredContent.data into target.
func (r *Result) Decode(target any) error { return json.Unmarshal(r.StructuredContent.Data, target) }

// Error is a tool's failure, the server's refusal of a request, or the lack of a reply.
type Error struct {
	// Code is the server's, or the client's own: timeout, connection, http_error or too_large.
	Code    string `json:"code"`
	Message string `json:"message"`
	// Status is the HTTP status. It is 200 when a tool failed, and 0 when the error did not come from a reply.
	Status int `json:"-"`
	// RetryAfter is set when Status is 429.
	RetryAfter time.Duration `json:"-"`

	cause error
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Unwrap gives the network's error, if there was one.
func (e *Error) Unwrap() error { return e.cause }

func decodeReply(response *http.Response, body []byte) (*Result, error) {
	var reply struct {
		Content           []Block
		StructuredContent struct {
			Data json.RawMessage
			Note string
		}
		IsError bool
		Error   *Error
	}
	if json.Unmarshal(body, &reply) != nil || response.StatusCode != http.StatusOK || reply.IsError || reply.Error != nil {
		return nil, refusalOf(response, body)
	}
	result := &Result{Content: reply.Content, Note: reply.StructuredContent.Note}
	result.StructuredContent.Data = reply.StructuredContent.Data
	return result, nil
}

// refusalOf describes a reply that holds no result.
func refusalOf(response *http.Response, body []byte) *Error {
	var reply struct {
		Error             *Error
		StructuredContent struct{ Error *Error }
	}
	_ = json.Unmarshal(body, &reply) // a reply that is not JSON has no code
	failure := cmp.Or(reply.Error, reply.StructuredContent.Error)
	if failure == nil || failure.Code == "" {
		failure = &Error{Code: "http_error", Message: fmt.Sprintf("The reply is not Swarmtab's: HTTP %d, %.200q.", response.StatusCode, body)}
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	failure.Status, failure.RetryAfter = response.StatusCode, time.Duration(seconds)*time.Second
	return failure
}
