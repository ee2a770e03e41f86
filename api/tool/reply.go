package tool

import (
	"encoding/json"
	"strings"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// MaxMessageBytes bounds a request, and a reply.
const MaxMessageBytes = 4 << 20

// MaxReplyBytes leaves room for what a transport wraps around a reply.
const MaxReplyBytes = MaxMessageBytes - 2<<10

// Reply is the answer to a call, in MCP's shape on every transport.
type Reply struct {
	Content           []Block         `json:"content"`
	StructuredContent json.RawMessage `json:"structuredContent,omitempty"`
	IsError           bool            `json:"isError,omitempty"`
	// Sampling is set instead of the rest while the call waits for the client's model.
	Sampling *Round `json:"sampling,omitempty"`
}

// Block is a text or an image.
type Block struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	Data     []byte `json:"data,omitempty"`
	MIMEType string `json:"mimeType,omitempty"`
}

// structured is a reply's structuredContent. The note comes first, since a client may cut a long result short.
type structured[Data any] struct {
	Note  string         `json:"note,omitempty"`
	Data  Data           `json:"data,omitempty"`
	Error *errcode.Error `json:"error,omitempty"`
}

// Append adds a last line to the reply's text, and to its note.
func (r *Reply) Append(sentence string) {
	if len(r.Content) > 0 && r.Content[0].Type == "text" {
		r.Content[0].Text += "\n" + sentence
	}
	r.AppendNote(sentence)
}

// AppendNote adds a last line to the note alone. A reply with no structuredContent has no note.
func (r *Reply) AppendNote(sentence string) {
	var content structured[json.RawMessage]
	if json.Unmarshal(r.StructuredContent, &content) == nil {
		content.Note = joinLines(content.Note, sentence)
		r.StructuredContent, _ = JSON(content) // it was just decoded from JSON
	}
}

// Failure is the reply to a call that failed. The error holds all of its text, so the note only marks page data.
func Failure(err error) Reply {
	content := structured[any]{Error: Describe(err)}
	if strings.Contains(content.Error.Message, fenceStart) {
		content.Note = untrustedNote
	}
	encoded, _ := JSON(content) // strings always encode
	text := string(content.Error.Code) + ": " + content.Error.Message
	return Reply{Content: []Block{{Type: "text", Text: text}}, StructuredContent: encoded, IsError: true}
}

func success(result Result) (Reply, error) {
	reply := Reply{Content: []Block{{Type: "text", Text: result.Text}}}
	if result.Image != nil {
		reply.Content = append(reply.Content, Block{Type: "image", Data: result.Image.Bytes, MIMEType: result.Image.MIMEType})
	}
	content, err := JSON(reply.Content)
	if err == nil && result.Data != nil {
		reply.StructuredContent, err = JSON(structured[any]{Note: noteOf(result), Data: result.Data})
	}
	if err != nil {
		return Reply{}, err
	}
	if size := len(content) + len(reply.StructuredContent); size > MaxReplyBytes {
		return Reply{}, errcode.Errorf(errcode.TooLarge, "The reply would hold %d bytes, and the limit is 4 MiB. Ask for less at once: a lower limit, max_chars or scale, or a selector.", size)
	}
	return reply, nil
}
