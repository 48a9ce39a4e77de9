package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// A console is where a command's results and remarks go.
type console struct {
	out *bufio.Writer
	err io.Writer
}

// notef prints a line on standard error.
func (c *console) notef(format string, args ...any) {
	fmt.Fprintln(c.err, "swath:", printable(fmt.Sprintf(format, args...)))
}

// printable escapes what a terminal might obey, for text that may repeat the
// name or content of a file.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

func (c *console) printJSON(v any) error { return json.NewEncoder(c.out).Encode(v) }

// table returns a writer that aligns tab-separated cells when flushed.
func (c *console) table() *tabwriter.Writer { return tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0) }
