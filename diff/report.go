package diff

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/store"
)

// A Report says how two worlds differ.
type Report struct {
	// Differences are those that the checksum covers: there are none just if the checksums are equal.
	// First come the entities, then each type in name order, then the order of rows.
	Differences []Difference

	// Omitted counts those past [Options.Limit] by their Name or, if they have none, by their Kind.
	Omitted map[string]int

	// Latent are differences that the checksum leaves out, but that steer later frames:
	// in the seed, in the clock, and in the handles that spawns will get.
	Latent []Difference
}

// Equal reports whether there is no difference, not even a latent one.
func (r *Report) Equal() bool { return len(r.Differences)+len(r.Latent) == 0 }

// String returns a line for each difference, and nothing for equal worlds.
func (r *Report) String() string {
	var text strings.Builder
	for i, d := range r.Differences {
		fmt.Fprintln(&text, d)
		last := i+1 == len(r.Differences) || r.Differences[i+1].group() != d.group()
		if more := r.Omitted[d.group()]; last && more > 0 {
			fmt.Fprintf(&text, "%s: and %d more\n", d.group(), more)
		}
	}
	for _, d := range r.Latent {
		fmt.Fprintln(&text, d, "(not in the checksum)")
	}
	return text.String()
}

// A Kind says what a [Difference] is about.
type Kind string

// The kinds.
const (
	KindEntity    Kind = "entity"    // Entity is alive in one world alone
	KindEnabled   Kind = "enabled"   // Entity is disabled in one world alone
	KindComponent Kind = "component" // a Field of Entity's component, or one world's Entity lacks it
	KindResource  Kind = "resource"  // a Field of a resource, or one world lacks it
	KindCell      Kind = "cell"      // a Field of a lattice's Cell
	KindLink      Kind = "link"      // a Field of the link from Entity to Target, or one world lacks it
	KindType      Kind = "type"      // the name is registered in another way, or with another Go type
	KindOrder     Kind = "order"     // the rows of a table, which Field describes, are in another order
	KindChecksum  Kind = "checksum"  // the checksums differ for no reason above

	KindSeed      Kind = "seed"
	KindClock     Kind = "clock"      // a Field of the [scheduler.Clock]
	KindFreeSlots Kind = "free slots" // the first of the [store.World.DeadHandles] that differs
)

// Absent is a [Difference]'s A or B if that world lacks the thing.
const Absent = "absent"

// A Difference is one place at which two worlds differ. Its Kind says which fields are set.
type Difference struct {
	Kind           Kind
	Name           string // of the component, resource, relation or graph
	Entity, Target store.Entity
	Cell           lattice.Point

	// Field is a path as in Go, such as `Pos.X` or `Bag["ore"]`. It is empty for the whole value.
	Field string

	// A and B are what each world has there, printed and cut to a line.
	A, B string
}

// group is what the limit applies to.
func (d Difference) group() string { return cmp.Or(d.Name, string(d.Kind)) }

// String returns the difference on one line, as in "7v2 game.body Pos.X: 1.5 != 2".
func (d Difference) String() string {
	var place string
	switch d.Kind {
	case KindEntity, KindEnabled:
		place = d.Entity.String()
	case KindComponent:
		place = fmt.Sprint(d.Entity, " ", d.Name)
	case KindResource:
		place = d.Name
	case KindCell:
		place = fmt.Sprintf("%s cell (%d, %d, %d)", d.Name, d.Cell.X, d.Cell.Y, d.Cell.Z)
	case KindLink:
		place = fmt.Sprintf("%v %s %v", d.Entity, d.Name, d.Target)
	default:
		place = strings.TrimSpace(d.Name + " " + string(d.Kind))
	}
	return fmt.Sprintf("%s: %s != %s", strings.TrimSpace(place+" "+d.Field), d.A, d.B)
}
