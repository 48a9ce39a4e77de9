// Compare times Swath beside its peers, prints which targets are met, and writes
// the times into docs/performance.md. Run it through "make compare".
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"

	"github.com/swath-ecs/swath/bench/internal/contest"
)

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "time just the heats that match this `regexp`, such as fountain/16k, and write no files")
	skip := flag.String("skip", "^$", "with -only, leave out the contenders that match this `regexp`")
	rounds := flag.Int("rounds", 15, "timings of each contender, of which the median counts")
	peers := flag.String("peers", ".cache/peers", "`directory` of the built peers")
	docs := flag.String("docs", "docs", "`directory` to write to")
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	skipped, err := regexp.Compile(*skip)
	if err != nil {
		log.Fatal(err)
	}
	if *rounds < 1 {
		log.Fatal("compare: -rounds must be at least 1")
	}

	var heats []*heat
	for _, w := range contest.Workloads() {
		for _, n := range w.Sizes {
			if h := (&heat{workload: w, size: n}); wanted.MatchString(h.name()) {
				if err := h.run(*rounds, *peers, skipped); err != nil {
					log.Fatalf("compare: %s: %v", h.name(), err)
				}
				fmt.Fprintln(os.Stderr, h)
				heats = append(heats, h)
			}
		}
	}
	fmt.Print(targetTable(heats))
	if *only == "" {
		if err := writeDocs(*docs, heats, *rounds); err != nil {
			log.Fatal("compare: ", err)
		}
	}
}
