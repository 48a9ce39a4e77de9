package scene

import (
	"maps"
	"slices"

	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

// Info is what a file holds.
type Info struct {
	Source
	Entities    int // those of spawn groups included
	Frame, Seed uint64
	Dt          float64
	Precision   Precision
	Systems     []string // their names, in the file's order

	// Components are those that some entity has, in name order. Only their
	// Name and Count are set, unless the file is a snapshot.
	Components []snapshot.TypeInfo

	// These are a snapshot's.
	Resources, Relations []snapshot.TypeInfo
	Chunks               []snapshot.Chunk
}

// Inspect checks a file and says what it holds, at less cost than [Loader.LoadFile].
// It creates no entities for spawn groups or snapshots, and a snapshot may have
// components and system kinds that l does not know.
func (l *Loader) Inspect(path string) (*Info, error) {
	lazy := *l
	lazy.options.SkipSpawn = true
	return withFile(&lazy, path, func(in input) (*Info, error) {
		if in.format == Snapshot {
			return lazy.inspectSnapshot(in)
		}
		s, err := lazy.load(in)
		if err != nil {
			return nil, err
		}
		return s.info(), nil
	})
}

func (s *Scene) info() *Info {
	info := &Info{
		Source: s.Source, Entities: s.World.Len() + s.Source.Spawned,
		Seed: s.World.Seed(), Dt: s.Dt, Precision: s.Precision,
	}
	for _, system := range s.Systems {
		info.Systems = append(info.Systems, system.Name)
	}
	counts := make(map[string]int)
	for _, t := range s.World.Components() {
		counts[t.Name()] = s.World.Query(store.With(t), store.IncludeDisabled()).Len()
	}
	for _, g := range s.groups {
		for _, p := range g.parts {
			counts[p.typ.Name()] += g.count
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		info.Components = append(info.Components, snapshot.TypeInfo{Name: name, Count: counts[name]})
	}
	info.Components = inUse(info.Components)
	return info
}

func inUse(types []snapshot.TypeInfo) []snapshot.TypeInfo {
	return slices.DeleteFunc(slices.Clone(types), func(t snapshot.TypeInfo) bool { return t.Count == 0 })
}

func (l *Loader) inspectSnapshot(in input) (*Info, error) {
	f, err := l.openSnapshot(in)
	if err != nil {
		return nil, err
	}
	d, info := l.newDecoder(), f.Info()
	var systems []string
	err = d.readChunk(f, func(top fields) {
		list, ok := top.find("systems")
		if !ok {
			systems = []string{d.advance.Name}
			return
		}
		d.each(list, func(offset int) {
			name, _ := d.systemName(d.doc.Fields(offset), offset)
			systems = append(systems, name)
		})
	})
	if err == nil {
		err = f.Verify()
	}
	if err != nil {
		return nil, snapshotError(in.name, err)
	}
	return &Info{
		Source: Source{Format: Snapshot}, Entities: info.Entities,
		Frame: info.Frame, Seed: info.Seed, Dt: d.Dt, Precision: d.Precision, Systems: systems,
		Components: inUse(info.Components), Resources: info.Resources, Relations: info.Relations, Chunks: info.Chunks,
	}, nil
}
