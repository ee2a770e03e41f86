package browsertest

import (
	"net/http"
	"testing"
)

// pythonDocs is Debian's python3.11-doc.
const pythonDocs = "/usr/share/doc/python3.11/html"

func openFunctionsPage(b *testing.B) *agent {
	a := newAgent(b)
	a.Handle("/", http.FileServer(http.Dir(pythonDocs)))
	if opened := a.do("open", args{"url": a.URL + "/library/functions.html"}); opened.Status != http.StatusOK {
		b.Fatal("this benchmark needs the python3.11-doc package")
	}
	return a
}

func BenchmarkControlRead(b *testing.B) {
	a := openFunctionsPage(b)
	for b.Loop() {
		a.do("read", nil)
	}
}

func BenchmarkMarkdownRead(b *testing.B) {
	a := openFunctionsPage(b)
	for b.Loop() {
		a.do("read", args{"format": "markdown"})
	}
}

func BenchmarkClickThatStartsNothing(b *testing.B) {
	a := visit(b, `<button>Go</button>`)
	for b.Loop() {
		a.click(0)
	}
}

func BenchmarkClickOnALargePage(b *testing.B) {
	a := openFunctionsPage(b)
	for b.Loop() {
		a.click("#abs .sig-name")
	}
}
