package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/swarmtab/swarmtab/schema/controls"
)

func printJSON(out io.Writer, value any) error {
	if isTerminal(out) {
		out = terminalJSON{out}
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printable turns a site's or an agent's text into one line with no terminal control characters.
func printable(text string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsPrint(char) {
			return char
		}
		return ' '
	}, text)
}

// printableLines is printable for a whole page, which keeps its lines and tabs.
func printableLines(text string) string { return controls.Replace(text) }

// terminalJSON escapes the control characters that JSON may hold unescaped, so the values stay the same. Each write
// must hold whole characters, as a json.Encoder's does.
type terminalJSON struct{ out io.Writer }

func (t terminalJSON) Write(encoded []byte) (int, error) {
	if _, err := io.WriteString(t.out, controls.EscapeJSON(string(encoded))); err != nil {
		return 0, err
	}
	return len(encoded), nil
}

func isTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// shellQuote makes text one word of a command that a person can paste.
func shellQuote(text string) string {
	plain := func(char rune) bool {
		return char < unicode.MaxASCII && (unicode.IsLetter(char) || unicode.IsDigit(char) || strings.ContainsRune("/._-", char))
	}
	if text != "" && strings.TrimFunc(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// commandLine is a command on cmd's data folder that a person can paste.
func commandLine(cmd *cobra.Command, name, id string, flags ...string) string {
	words := []string{"swarmtab", name, id}
	if dir := cmd.Flag(dataDirFlag); dir.Changed {
		words = append(words, "--data-dir", dir.Value.String())
	}
	words = append(words, flags...)
	for i, word := range words {
		words[i] = shellQuote(word)
	}
	return strings.Join(words, " ")
}

// deliver writes a whole result to the file that -o named, or to standard output. A terminal gets no control
// characters, and anything else gets the result as it is.
func deliver(cmd *cobra.Command, path string, result []byte) (err error) {
	out := cmd.OutOrStdout()
	if path != "" && path != "-" {
		file, openErr := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
		if openErr != nil {
			return openErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		out = file
	}
	if isTerminal(out) {
		result = []byte(printableLines(string(result)))
	}
	_, err = out.Write(result)
	return err
}

// deliverList is deliver for a list: a line of text for each item, or of JSON.
func deliverList[T any](cmd *cobra.Command, path string, asJSON bool, items []T, describe func(T) string) error {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, item := range items {
		if !asJSON {
			out.WriteString(describe(item) + "\n")
		} else if err := encoder.Encode(item); err != nil {
			return err
		}
	}
	return deliver(cmd, path, out.Bytes())
}
