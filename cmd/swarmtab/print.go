package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func printJSON(out io.Writer, value any) error {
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
func printableLines(text string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsControl(char) && char != '\n' && char != '\t' {
			return unicode.ReplacementChar
		}
		return char
	}, text)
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

// deliver writes a whole result to the file that -o named, or to standard output.
func deliver(cmd *cobra.Command, path string, result []byte) error {
	if path != "" && path != "-" {
		return os.WriteFile(path, result, 0o666)
	}
	if isTerminal(cmd.OutOrStdout()) {
		result = []byte(printableLines(string(result)))
	}
	_, err := cmd.OutOrStdout().Write(result)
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
