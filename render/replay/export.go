package replay

import (
	"archive/zip"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"time"
)

//go:embed replay.html
var pageTemplate string

// export is the data of the page, and the shape of replay.json.
type export struct {
	Title string `json:"title"`
	// Dropped counts the earlier steps that were discarded to bound the recording.
	Dropped int          `json:"dropped"`
	Steps   []exportStep `json:"steps"`
}

type exportStep struct {
	At     time.Time    `json:"at"`
	Action string       `json:"action,omitempty"`
	Frame  template.URL `json:"frame,omitempty"`
	jpeg   []byte
}

// export describes the recording, with each picture at the address that locate gives it.
func (r *Recorder) export(title string, locate func(index int, jpeg []byte) string) export {
	steps, dropped := r.snapshot()
	e := export{Title: title, Dropped: dropped, Steps: make([]exportStep, len(steps))}
	for i, s := range steps {
		e.Steps[i] = exportStep{At: s.at.UTC(), Action: s.action, jpeg: s.jpeg}
		if s.jpeg != nil {
			e.Steps[i].Frame = template.URL(locate(i, s.jpeg))
		}
	}
	return e
}

func (e export) writePage(w io.Writer) error {
	page, err := template.New("replay").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, e)
}

// WriteHTML writes one page that holds its pictures, runs no script and loads nothing.
func (r *Recorder) WriteHTML(w io.Writer, title string) error {
	return r.export(title, func(_ int, jpeg []byte) string {
		return "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(jpeg)
	}).writePage(w)
}

// WriteZIP writes an archive of index.html, replay.json and the frames as JPEG files.
func (r *Recorder) WriteZIP(w io.Writer, title string) error {
	e := r.export(title, func(index int, _ []byte) string { return fmt.Sprintf("frames/%05d.jpg", index) })
	archive := zip.NewWriter(w)
	add := func(name string, method uint16, write func(io.Writer) error) error {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method, Modified: time.Now()})
		if err != nil {
			return err
		}
		return write(file)
	}
	if err := add("index.html", zip.Deflate, e.writePage); err != nil {
		return err
	}
	if err := add("replay.json", zip.Deflate, func(w io.Writer) error { return json.NewEncoder(w).Encode(e) }); err != nil {
		return err
	}
	for _, s := range e.Steps {
		if s.jpeg == nil {
			continue
		}
		if err := add(string(s.Frame), zip.Store, s.writePicture); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (s exportStep) writePicture(w io.Writer) error {
	_, err := w.Write(s.jpeg)
	return err
}
