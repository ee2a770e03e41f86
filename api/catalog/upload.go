package catalog

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// The limits of one upload.
const (
	maxUploadFiles = 20
	maxUploadBytes = 200 << 20
)

type uploadArgs struct {
	Ref   elementRef `json:"ref" required:"true"`
	Path  string     `json:"path"`
	Paths []string   `json:"paths"`
	From  string     `json:"from" enum:"inbox"`
	Name  string     `json:"name"`
	Names []string   `json:"names"`
}

// named returns the files that the call names, whichever argument it used.
func (a uploadArgs) named() ([]string, error) {
	given := slices.DeleteFunc([][]string{{a.Path}, a.Paths, {a.Name}, a.Names}, func(list []string) bool {
		return len(list) == 0 || len(list) == 1 && list[0] == ""
	})
	switch {
	case len(given) != 1:
		return nil, tool.Invalid("path", "give one of path, paths, name and names, with 1 to %d files", maxUploadFiles)
	case len(given[0]) > maxUploadFiles:
		return nil, tool.Invalid("paths", "an upload takes 1 to %d files, not %d", maxUploadFiles, len(given[0]))
	case a.From != "" && (a.Path != "" || len(a.Paths) > 0):
		return nil, tool.Invalid("from", "goes with name or names, not a path")
	}
	return given[0], nil
}

// upload checks every file, and passes every gate, before the page is touched.
func (c *Catalog) upload(ctx context.Context, call *tool.Call, args uploadArgs) (tool.Result, error) {
	paths, err := args.named()
	if err != nil {
		return tool.Result{}, err
	}
	home := call.Session.Files
	if args.From != "" {
		home = c.Files.Inbox
	}
	var total int64
	for i, path := range paths {
		if args.From != "" || !filepath.IsAbs(path) {
			paths[i], err = pathWithin(home, path)
		} else {
			paths[i], err = c.admitPath(ctx, call, path)
		}
		if err != nil {
			return tool.Result{}, err
		}
		info, err := os.Stat(paths[i])
		if err != nil || !info.Mode().IsRegular() {
			return tool.Result{}, errcode.Errorf(errcode.NotFound, "%.200q is not a file that can be read. No file was set.", path)
		}
		if err := call.Session.RefuseConcealed(info); err != nil {
			return tool.Result{}, err
		}
		if total += info.Size(); total > maxUploadBytes {
			return tool.Result{}, errcode.Errorf(errcode.TooLarge, "The files hold more than the 200 MiB that one upload takes. No file was set.")
		}
	}
	return receipted("Set the files of")(call.Session.Browser.Upload(ctx, args.Ref.Ref, paths))
}

// pathWithin returns the path of a file in folder. It fails if the path, or a symbolic link in it, leads outside.
func pathWithin(folder files.Folder, path string) (string, error) {
	file, err := folder.Open(path)
	if err != nil {
		return "", err
	}
	name, _ := folder.Name(path)
	return folder.Path(name), file.Close()
}

// admitPath passes an absolute path through the upload gate, unless it is among the agent's files or in the Inbox.
func (c *Catalog) admitPath(ctx context.Context, call *tool.Call, path string) (string, error) {
	for _, folder := range []files.Folder{call.Session.Files, c.Files.Inbox} {
		if _, inside := folder.Name(path); inside {
			return pathWithin(folder, path)
		}
	}
	if c.Files.Private(path) {
		return "", errcode.Errorf(errcode.Denied, "%.200q is part of Swarmtab's own data, which is never uploaded.", path)
	}
	// The owner must see the file that a symbolic link leads to. A missing file is gated too, or the reply would tell
	// an agent which files exist.
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		resolved = filepath.Clean(path)
	}
	return resolved, call.Gate(ctx, policy.Upload, resolved)
}
