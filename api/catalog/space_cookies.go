package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// maxCookieFileBytes is far more than a browser's whole jar.
const maxCookieFileBytes = 8 << 20

// whoseBrowser names the agent's identity to the owner.
func whoseBrowser(call *tool.Call) string {
	if space := call.Session.Space(); space != "" {
		return "space " + space
	}
	return "private browser"
}

type exportCookiesArgs struct {
	Path string `json:"path" help:"a name among your files; cookies.json unless set"`
}

func (c *Catalog) exportCookies(ctx context.Context, call *tool.Call, args exportCookiesArgs) (tool.Result, error) {
	folder := call.Session.Files
	name, inside := folder.Name(cmp.Or(args.Path, "cookies.json"))
	if !inside {
		return tool.Result{}, &files.OutsideError{Path: args.Path, Folder: "your files"}
	}
	if err := call.Gate(ctx, policy.Cookies, "export from "+whoseBrowser(call)); err != nil {
		return tool.Result{}, err
	}
	cookies, err := call.Session.Cookies(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	content, err := json.MarshalIndent(orEmpty(cookies), "", "  ")
	if err != nil {
		return tool.Result{}, err
	}
	saved, err := call.Session.SaveConcealed(name, content)
	if err != nil {
		return tool.Result{}, err
	}
	data := map[string]any{"name": saved.Name, "path": folder.Path(saved.Name), "bytes": saved.Bytes, "count": len(cookies)}
	return tool.Textf(data, "Wrote %d cookies to %s. You cannot read it, but you can import it, or hand it over with `files outbox`.", len(cookies), folder.Path(saved.Name)), nil
}

type importCookiesArgs struct {
	Path string `json:"path" required:"true" help:"a JSON list of cookies, among your files or in the Inbox"`
}

func (c *Catalog) importCookies(ctx context.Context, call *tool.Call, args importCookiesArgs) (tool.Result, error) {
	file, err := c.openOwnOrInbox(call, args.Path)
	if err != nil {
		return tool.Result{}, err
	}
	defer file.Close()
	cookies, err := readCookieFile(file)
	if err != nil {
		return tool.Result{}, err
	}
	if err := call.Gate(ctx, policy.Cookies, "import "+filepath.Base(args.Path)+" into "+whoseBrowser(call)); err != nil {
		return tool.Result{}, err
	}
	if err := call.Session.AddCookies(ctx, cookies); err != nil {
		return tool.Result{}, err
	}
	return tool.Textf(map[string]int{"count": len(cookies)}, "Imported %d cookies. Reload a page that should see them.", len(cookies)), nil
}

func (c *Catalog) openOwnOrInbox(call *tool.Call, path string) (*os.File, error) {
	file, err := call.Session.Files.Open(path)
	if err == nil {
		return file, nil
	}
	file, inboxErr := c.Files.Inbox.Open(strings.TrimPrefix(path, "inbox/"))
	if _, outside := errors.AsType[*files.OutsideError](inboxErr); outside {
		return nil, err
	}
	if _, missing := errors.AsType[*files.MissingError](inboxErr); missing {
		return nil, &files.MissingError{Path: path, Folder: "your files or the Inbox"}
	}
	return file, inboxErr
}

// readCookieFile checks every entry. Its messages never quote the file, which holds secrets.
func readCookieFile(file io.Reader) ([]identity.Cookie, error) {
	content, err := io.ReadAll(io.LimitReader(file, maxCookieFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxCookieFileBytes {
		return nil, tool.Errorf(tool.TooLarge, "A cookie file may hold at most %d MiB.", maxCookieFileBytes>>20)
	}
	text, err := dom.DecodeText(content, "application/json; charset=utf-8")
	if err != nil {
		return nil, err
	}
	var entries []struct {
		identity.Cookie
		ExpirationDate float64 `json:"expirationDate"` // what browser extensions call expires
	}
	if err := json.Unmarshal([]byte(text), &entries); err != nil {
		problem := "is not a JSON list of {name, value, domain, path, expires, httpOnly, secure, sameSite}"
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
			problem += ": a " + strings.TrimPrefix(mistyped.Field, "Cookie.") + " has the wrong type"
		}
		return nil, tool.Invalid("path", "the file %s", problem)
	}
	sameSites := map[string]string{"": "", "unspecified": "", "strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None"}
	cookies := make([]identity.Cookie, len(entries))
	for i, entry := range entries {
		sameSite, known := sameSites[strings.ToLower(entry.SameSite)]
		if entry.Name == "" || entry.Domain == "" || !known {
			return nil, tool.Invalid("path", "cookie %d needs a name, a domain and, if it has a sameSite, one of Strict, Lax and None", i+1)
		}
		entry.Domain, entry.Path, entry.SameSite = strings.ToLower(entry.Domain), cmp.Or(entry.Path, "/"), sameSite
		entry.Expires = cmp.Or(entry.Expires, entry.ExpirationDate)
		cookies[i] = entry.Cookie
	}
	return cookies, nil
}
