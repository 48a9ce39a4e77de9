package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/swath-ecs/swath/bench/internal/contest"
	"github.com/swath-ecs/swath/kernels"
)

// A peer is a process that speaks the protocol of bench/peers/workload.h.
type peer struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func isScript(name string) bool { return name == "bitecs" || name == "adobe" }

// formsOf returns the programs that are builds of a peer. A compiled one has the same instructions to use as Swath.
func formsOf(dir, name string) ([]string, error) {
	if isScript(name) {
		return []string{filepath.Join(dir, name+".mjs")}, nil
	}
	forms, err := filepath.Glob(filepath.Join(dir, kernels.Current().String(), name+".*"))
	if err == nil && forms == nil {
		err = fmt.Errorf("%s has no %s for %v; bench/peers/install.sh builds the peers", dir, name, kernels.Current())
	}
	return forms, err
}

func startPeer(program, workload string, n int) (*peer, error) {
	cmd := exec.Command(program, workload, strconv.Itoa(n))
	if filepath.Ext(program) == ".mjs" {
		cmd = exec.Command("node", "--max-old-space-size=4096", program, workload, strconv.Itoa(n))
	}
	// Swath asks for huge pages, so the peers get them too.
	cmd.Env = append(os.Environ(), "GLIBC_TUNABLES=glibc.malloc.hugetlb=1")
	cmd.Stderr = os.Stderr
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &peer{cmd, requests, bufio.NewReader(answers)}
	// Its set-up must be over before anybody is timed.
	if _, err := p.run(0); err != nil {
		p.close()
		return nil, fmt.Errorf("starting %s: %w", program, err)
	}
	return p, nil
}

func (p *peer) run(frames int) (ns float64, err error) {
	if _, err = fmt.Fprintln(p.requests, "run", frames); err == nil {
		_, err = fmt.Fscanln(p.answers, &ns)
	}
	return ns, err
}

func (p *peer) digest() (d contest.Digest, err error) {
	if _, err = fmt.Fprintln(p.requests, "digest"); err == nil {
		_, err = fmt.Fscanln(p.answers, &d[0], &d[1], &d[2])
	}
	return d, err
}

// close has nothing to report: a peer that died failed a request first.
func (p *peer) close() {
	_ = p.requests.Close()
	_ = p.cmd.Wait()
}
