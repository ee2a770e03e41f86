package console

import (
	"errors"
	"io"
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxFileBytes is as much as an agent can upload to a page.
const maxFileBytes = 200 << 20

func (o *Console) mountFiles(owner gin.IRouter) {
	owner.GET("/files/:box", answer(o.inBox(listFiles)))
	owner.POST("/files/:box/:name", answer(o.inBox(addFile)))
	owner.PUT("/files/:box/:name", answer(o.inBox(putFile)))
	owner.GET("/files/:box/:name", answer(o.inBox(downloadFile)))
	owner.DELETE("/files/:box/:name", answer(o.inBox(removeFile)))
}

func (o *Console) inBox(handle func(*gin.Context, files.Folder) (any, error)) route {
	return func(c *gin.Context) (any, error) {
		box, found := map[string]files.Folder{"inbox": o.Files.Inbox, "outbox": o.Files.Outbox}[c.Param("box")]
		if !found {
			return nil, errcode.Errorf(errcode.NotFound, "The folders are inbox and outbox.")
		}
		return handle(c, box)
	}
}

func listFiles(_ *gin.Context, box files.Folder) (any, error) {
	entries, err := box.List()
	return gin.H{"files": entries, "path": box.Path(""), "max_bytes": maxFileBytes}, err
}

func addFile(c *gin.Context, box files.Folder) (any, error) {
	return receiveFile(c, func(body io.Reader) (files.Entry, error) { return box.Save(c.Param("name"), body) })
}

func putFile(c *gin.Context, box files.Folder) (any, error) {
	return receiveFile(c, func(body io.Reader) (files.Entry, error) {
		return box.Put(c.Param("name"), body, c.Query("replace") == "true")
	})
}

func receiveFile(c *gin.Context, save func(io.Reader) (files.Entry, error)) (any, error) {
	tooLarge := errcode.Errorf(errcode.TooLarge, "A file may hold at most %d MiB, which is what one upload takes.", maxFileBytes>>20)
	if c.Request.ContentLength > maxFileBytes {
		return nil, tooLarge
	}
	saved, err := save(http.MaxBytesReader(c.Writer, c.Request.Body, maxFileBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge
	}
	return saved, err
}

func downloadFile(c *gin.Context, box files.Folder) (any, error) {
	file, err := box.Open(c.Param("name"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	attach(c, c.Param("name"), "application/octet-stream")
	_, err = io.Copy(c.Writer, file)
	return nil, err
}

func removeFile(c *gin.Context, box files.Folder) (any, error) {
	return gin.H{"deleted": true}, box.Remove(c.Param("name"))
}
