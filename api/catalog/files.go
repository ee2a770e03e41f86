package catalog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// maxReadableBytes bounds a file that is read through replies. A larger one leaves by the Outbox.
	maxReadableBytes = 64 << 20
	// binaryWindowBytes is how much of a binary file one reply holds.
	binaryWindowBytes = 1 << 20
)

type readFileArgs struct {
	Name     string `json:"name"`
	URI      string `json:"uri"`
	Offset   int    `json:"offset" min:"0"`
	MaxChars int    `json:"max_chars" min:"1"`
}

type outboxArgs struct {
	Name string `json:"name" required:"true"`
}

func (c *Catalog) filesTool() tool.Tool {
	return tool.WithActions("files",
		"downloads lists your files; read gives one by name, or an artifact by uri; inbox lists the owner's; outbox hands name to the owner. "+
			"upload sets the file input or button ref from path(s), or from=inbox with name(s). pdf prints the page.",
		tool.Acts,
		tool.On("downloads", listDownloads),
		tool.On("read", c.readFile),
		tool.On("inbox", func(context.Context, *tool.Call, struct{}) (tool.Result, error) { return listFolder(c.Files.Inbox) }),
		tool.On("outbox", c.sendToOutbox),
		tool.On("upload", inBrowser(c.upload)),
		tool.On("pdf", inBrowser(printPDF))).ByDefault("downloads")
}

func listDownloads(_ context.Context, call *tool.Call, _ struct{}) (tool.Result, error) {
	arriving := call.Session.Browser.Arriving()
	result, err := listFolder(call.Session.Files)
	if len(arriving) > 0 {
		result.Text += fmt.Sprintf("\n%d more still arriving; wait, then list again.", len(arriving))
		result.Data = extended{result.Data, map[string]any{"arriving": arriving}}
	}
	return result, err
}

func listFolder(folder files.Folder) (tool.Result, error) {
	entries, err := folder.List()
	result := tool.Result{Text: "No files.", Data: map[string]any{"files": entries}}
	if len(entries) > 0 {
		lines := make([]string, len(entries))
		for i, entry := range entries {
			lines[i] = fmt.Sprintf("%q %d bytes", entry.Name, entry.Bytes)
		}
		result.Text = tool.Untrusted(strings.Join(lines, "\n"))
	}
	return result, err
}

func (c *Catalog) readFile(ctx context.Context, call *tool.Call, args readFileArgs) (tool.Result, error) {
	if (args.Name == "") == (args.URI == "") {
		return tool.Result{}, tool.Invalid("name", "give either name or uri")
	}
	var file *os.File
	var err error
	if args.URI != "" {
		file, err = c.Queue.Artifacts.Open(ctx, call.Session.Holder(), args.URI)
	} else {
		file, err = call.Session.Files.Open(args.Name)
	}
	if err != nil {
		return tool.Result{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err = cmp.Or(err, call.Session.RefuseConcealed(info)); err != nil {
		return tool.Result{}, err
	}
	content, err := readWhole(file)
	if err != nil {
		return tool.Result{}, err
	}
	data := map[string]any{"name": filepath.Base(file.Name()), "bytes": len(content)}
	if !isText(content) {
		return binaryWindow(content, args.Offset, data), nil
	}
	text, next := tool.Window(call.Session.Browser.Hide(strings.TrimPrefix(string(content), "\ufeff")), args.Offset, args.MaxChars)
	data["text"], data["next_offset"] = text, next
	return sayingMasked(tool.Result{Text: tool.Untrusted(text) + tool.More(next), Data: data}, nil)
}

func readWhole(file *os.File) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(file, maxReadableBytes+1))
	if err == nil && len(content) > maxReadableBytes {
		return nil, errcode.Errorf(errcode.TooLarge, "The file is larger than the 64 MiB that files read takes. It is at %s; files outbox hands a download to the owner.", file.Name())
	}
	return content, err
}

func isText(content []byte) bool { return utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 }

// binaryWindow returns a part of a file that is not UTF-8 text. Its offsets count bytes.
func binaryWindow(content []byte, offset int, data map[string]any) tool.Result {
	start := min(offset, len(content))
	end := min(start+binaryWindowBytes, len(content))
	var next *int
	if end < len(content) {
		next = &end
	}
	data["base64"], data["next_offset"] = base64.StdEncoding.EncodeToString(content[start:end]), next
	return tool.Textf(data, "The file is not UTF-8 text (%s, %d bytes). Bytes %d to %d are in the structured result as base64; files outbox hands it to the owner.%s",
		http.DetectContentType(content), len(content), start, end, tool.More(next))
}

func (c *Catalog) sendToOutbox(ctx context.Context, call *tool.Call, args outboxArgs) (tool.Result, error) {
	file, err := call.Session.Files.Open(args.Name)
	if err != nil {
		return tool.Result{}, err
	}
	defer file.Close()
	name := filepath.Base(args.Name)
	if err := call.Gate(ctx, policy.Outbox, name); err != nil {
		return tool.Result{}, err
	}
	return saveFile(c.Files.Outbox, name, file, "Put it in the owner's Outbox")
}

// saveFile stores content and replies with its name and path. done says what was saved.
func saveFile(folder files.Folder, suggested string, content io.Reader, done string) (tool.Result, error) {
	saved, err := folder.Save(suggested, content)
	path := folder.Path(saved.Name)
	return tool.Textf(map[string]any{"name": saved.Name, "bytes": saved.Bytes, "path": path}, "%s as %q (%d bytes): %s", done, saved.Name, saved.Bytes, path), err
}
