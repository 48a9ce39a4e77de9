package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/bench/internal/contest"
)

// A heat is one workload at one size.
type heat struct {
	workload contest.Workload
	size     int
	entrants []string
	times    map[string][]float64 // ns per entity and frame, by round
}

func (h *heat) name() string { return h.workload.Name + "/" + contest.SizeName(h.size) }

func (h *heat) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%-15s", h.name())
	for _, name := range h.entrants {
		fmt.Fprintf(&b, " %s %s", name, figure(median(h.times[name])))
	}
	return b.String()
}

// An entrant is a contender in this process or a peer in another.
type entrant interface {
	run(frames int) (ns float64, err error)
	digest() (contest.Digest, error)
	close()
}

type local struct{ trial contest.Trial }

func (l local) run(frames int) (float64, error) { return float64(l.trial.Run(frames)), nil }
func (l local) digest() (contest.Digest, error) { return l.trial.Digest(), nil }
func (l local) close()                          { l.trial.Close() }

// frames makes a timing last some milliseconds, but keeps a whole heat short
// of the frames after which the fountain has come to rest.
func (h *heat) frames() int {
	switch h.workload.Name {
	case "attract":
		return 1
	case "mandelbrot":
		return 10
	case "tasks":
		return 5000
	}
	return min(max(4_000_000/h.size, 2), 200)
}

// run sets every entrant up, then lets them take turns.
func (h *heat) run(rounds int, peerDir string, skipped *regexp.Regexp) error {
	entrants := make(map[string]entrant)
	defer func() {
		for _, e := range entrants {
			e.close()
		}
	}()
	for _, c := range h.workload.Contenders {
		if !skipped.MatchString(c.Name) {
			h.entrants, entrants[c.Name] = append(h.entrants, c.Name), local{c.New(h.size)}
		}
	}
	for _, name := range h.workload.Peers {
		if skipped.MatchString(name) || isScript(name) && h.size > contest.Size1M {
			continue
		}
		forms, err := formsOf(peerDir, name)
		if err != nil {
			return err
		}
		for _, program := range forms {
			p, err := startPeer(program, h.workload.Name, h.size)
			if err != nil {
				return err
			}
			h.entrants, entrants[filepath.Base(program)] = append(h.entrants, filepath.Base(program)), p
		}
	}
	debug.FreeOSMemory()

	const warmUpRounds = 2
	shuffler := rand.New(rand.NewPCG(1, 2))
	h.times = make(map[string][]float64)
	for round := -warmUpRounds; round < rounds; round++ {
		// A turn is affected by the one before it, so the order varies.
		for _, i := range shuffler.Perm(len(h.entrants)) {
			name := h.entrants[i]
			ns, err := h.turn(entrants[name])
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if round >= 0 {
				h.times[name] = append(h.times[name], ns)
			}
		}
	}
	defer h.keepFastestForms()
	return h.checkAgreement(entrants)
}

// keepFastestForms lets each peer stand for its form with the least median.
func (h *heat) keepFastestForms() {
	for i, form := range h.entrants {
		name, _, _ := strings.Cut(form, ".")
		if h.times[name] == nil || median(h.times[form]) < median(h.times[name]) {
			h.times[name] = h.times[form]
		}
		h.entrants[i] = name
	}
	h.entrants = slices.Compact(h.entrants)
	if h.times["gcc"] == nil {
		h.times["gcc"] = h.times["heat"] // a program of its own
	}
	if h.times["c"] == nil {
		h.times["c"] = h.times["gcc"] // the C of a compiled workload
	}
}

// turn times an entrant, after a few frames that bring its data back into cache.
func (h *heat) turn(e entrant) (float64, error) {
	if _, err := e.run(1 + h.frames()/20); err != nil {
		return 0, err
	}
	ns, err := e.run(h.frames())
	return ns / float64(h.frames()) / float64(h.size), err
}

func (h *heat) checkAgreement(entrants map[string]entrant) error {
	var first contest.Digest
	for i, name := range h.entrants {
		got, err := entrants[name].digest()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if i == 0 {
			first = got
		}
		// These two are yardsticks, not the workload.
		if !strings.HasPrefix(name, "pass.") && name != contest.Calm && !got.Agrees(first) {
			return fmt.Errorf("%s computed %v, but %s computed %v", name, got, h.entrants[0], first)
		}
	}
	return nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
