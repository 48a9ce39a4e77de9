package inspect

import (
	"fmt"
	"io"
	"net"
	"regexp"
	"strings"
)

// Options say what an inspector may do. The zero value is a good choice.
type Options struct {
	_ [0]func() // not comparable, so that any field can be added

	// Address is where [Serve] listens: "HOST:PORT", ":PORT" or "PORT". Without a
	// host that is loopback, and without a port any free one.
	Address string

	// Log is where Serve prints the URL. Nil means standard error.
	Log io.Writer

	// Title names the world in the page. Empty means the name of the program.
	Title string

	// Edit lets the page change the values of entities and resources.
	Edit bool

	// History is the number of frames that can be taken back, up to 65,536. Each
	// may take as much memory as the world, and a frame pays for copying what it wrote.
	History int

	// Paused makes the first frame wait for the page.
	Paused bool

	// Rate is the most frames in a second, which the page can change. Zero means no limit.
	Rate float64

	// Token is the secret in the URL: at least 16 letters, digits, hyphens and
	// underscores. Empty draws a new one.
	Token string

	// Hosts are the names by which a browser may reach the inspector, besides localhost,
	// the host in Address, and the IP address that it has connected to.
	Hosts []string
}

const (
	maxHistory       = 1 << 16
	minRate, maxRate = 0.001, 1e6
)

var tokenForm = regexp.MustCompile(`^[\w-]{16,}$`)

func (o Options) check() error {
	if o.History < 0 || o.History > maxHistory {
		return fmt.Errorf("a history of %d frames; want 0 to %d", o.History, maxHistory)
	}
	if o.Token != "" && !tokenForm.MatchString(o.Token) {
		return fmt.Errorf("a token of %d bytes; want at least 16 letters, digits, hyphens and underscores", len(o.Token))
	}
	return checkRate(o.Rate)
}

func checkRate(rate float64) error {
	if rate != 0 && !(rate >= minRate && rate <= maxRate) {
		return fmt.Errorf("a rate of %v frames a second; want %v to %.0f, or 0 for no limit", rate, minRate, maxRate)
	}
	return nil
}

// hostAndPort fills in what an address leaves out.
func hostAndPort(address string) (host, port string, err error) {
	if strings.Trim(address, "0123456789") == "" {
		address = ":" + address
	}
	if host, port, err = net.SplitHostPort(address); err != nil {
		return "", "", fmt.Errorf("%w; expected one such as localhost:7070 or :7070", err)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return host, port, nil
}
