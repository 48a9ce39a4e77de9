package main

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/bench/internal/contest"
)

// chart draws a panel of bars for each workload that all peers ran, at a
// million entities or at its only size.
func chart(heats []*heat) string {
	const (
		columns, panelWidth, panelHeight, top = 2, 430, 160, 44
		labelWidth, barWidth, barPitch        = 100, 260, 20
	)
	entrants := []string{"swath", "c", "go", "entt", "bitecs", "adobe"}
	var b strings.Builder
	panels := 0
	for _, h := range heats {
		if !slices.Contains(h.entrants, "adobe") || h.size != contest.Size1M && len(h.workload.Sizes) > 1 {
			continue
		}
		fmt.Fprintf(&b, `<g transform="translate(%d %d)">`+"\n", 16+panels%columns*panelWidth, top+panels/columns*panelHeight)
		fmt.Fprintf(&b, `<text y="14" font-weight="bold">%s (%s entities)</text>`+"\n",
			html.EscapeString(h.workload.Title), contest.SizeName(h.size))
		longest := 0.0
		for _, name := range entrants {
			longest = max(longest, median(h.times[name]))
		}
		for i, name := range entrants {
			ns, y, colour := median(h.times[name]), 24+i*barPitch, "#9aa5b1"
			if name == "swath" {
				colour = "#1f7a4d"
			}
			width := ns / longest * barWidth
			fmt.Fprintf(&b, `<text x="%d" y="%d" text-anchor="end">%s</text>`, labelWidth-8, y+12, html.EscapeString(label(name)))
			fmt.Fprintf(&b, `<rect x="%d" y="%d" width="%.1f" height="15" fill="%s"/>`, labelWidth, y, width, colour)
			fmt.Fprintf(&b, `<text x="%.1f" y="%d">%s</text>`+"\n", labelWidth+width+6, y+12, figure(ns))
		}
		b.WriteString("</g>\n")
		panels++
	}
	width, height := columns*panelWidth+16, top+(panels+columns-1)/columns*panelHeight
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13" fill="#1f2933">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="26" font-size="15">Nanoseconds per entity and frame, on one thread. Shorter is faster; each panel has its own scale.</text>
%s</svg>
`, width, height, &b)
}
