package scheduler

import (
	"fmt"
	"strings"
)

// DOT returns the plan as a Graphviz graph: a box for each tier, arrows for
// Before and After, bold lines along fused runs and red ones for conflicts.
func (p Plan) DOT() string {
	var b strings.Builder
	b.WriteString("digraph plan {\n\trankdir=LR\n\tnode [shape=box]\n")
	node := make(map[string]int)
	for i, sys := range p.Systems {
		node[sys.Name] = i
		if i == 0 || sys.Tier != p.Systems[i-1].Tier {
			fmt.Fprintf(&b, "\tsubgraph cluster_%d {\n\t\tlabel=%s\n", sys.Tier, dotLabel(sys.tierTitle()))
		}
		lines := append([]string{fmt.Sprintf("%s (%s)", printable(sys.Name), sys.Kind)}, sys.accessParts()...)
		fmt.Fprintf(&b, "\t\ts%d [label=%s]\n", i, dotLabel(lines...))
		if i+1 == len(p.Systems) || sys.Tier != p.Systems[i+1].Tier {
			b.WriteString("\t}\n")
		}
	}
	for i, sys := range p.Systems {
		for _, name := range sys.After {
			fmt.Fprintf(&b, "\ts%d -> s%d\n", node[name], i)
		}
		for _, name := range sys.Before {
			fmt.Fprintf(&b, "\ts%d -> s%d\n", i, node[name])
		}
	}
	const line = "\ts%d -> s%d [dir=none constraint=false %s label=%s]\n"
	for _, names := range p.Fused {
		for i := 1; i < len(names); i++ {
			fmt.Fprintf(&b, line, node[names[i-1]], node[names[i]], "style=bold", dotLabel("fused"))
		}
	}
	for _, c := range p.Conflicts {
		fmt.Fprintf(&b, line, node[c.First], node[c.Second], "color=red", dotLabel(list(c.Over, ", ")))
	}
	b.WriteString("}\n")
	return b.String()
}

// dotLabel quotes lines of text. Graphviz also expands entities in plain labels.
func dotLabel(lines ...string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace(strings.Join(lines, "\n")) + `"`
}
