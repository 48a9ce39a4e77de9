package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/swath-ecs/swath/internal/snapfile"
	"github.com/swath-ecs/swath/internal/textfile"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/snapshot"
)

// An inventory is the result of the inspect command.
type inventory struct {
	Format     scene.Format `json:"format"`
	Entities   int          `json:"entities"`
	Frame      uint64       `json:"frame"`
	Dt         float64      `json:"dt"`
	Precision  string       `json:"precision"`
	Seed       uint64       `json:"seed,string"` // a JSON number would lose bits
	Components []holders    `json:"components"`
	Systems    []string     `json:"systems"`
	Tables     []string     `json:"tables,omitempty"`
	Resources  []string     `json:"resources,omitempty"`
	Relations  []string     `json:"relations,omitempty"`
	Chunks     []chunk      `json:"chunks,omitempty"`
}

type holders struct {
	Name     string `json:"name"`
	Entities int    `json:"entities"`
}

type chunk struct {
	Type    uint16 `json:"type"`
	Bytes   int    `json:"bytes"`
	Plugin  string `json:"plugin"`
	Kind    uint32 `json:"kind"`
	Version uint32 `json:"version"`
}

func defineInspect(flags *pflag.FlagSet) action {
	var options scene.Options
	asJSON := flags.Bool("json", false, "print the result as one JSON object")
	defineLoader(flags, &options)
	return func(c *console, path string) error {
		if strings.EqualFold(filepath.Ext(path), ".wasm") {
			mod, err := inspectMod(path)
			if err != nil {
				return err
			}
			if *asJSON {
				return c.printJSON(mod)
			}
			return mod.print(c)
		}
		info, err := scene.NewLoader(options).Inspect(path)
		if err != nil {
			return withRemedy(err)
		}
		warnOfSource(c, info.Warnings)
		if *asJSON {
			return c.printJSON(newInventory(info))
		}
		return newInventory(info).print(c)
	}
}

func newInventory(s *scene.Info) *inventory {
	v := &inventory{
		Format: s.Format, Entities: s.Entities, Frame: s.Frame, Dt: s.Dt, Precision: s.Precision.String(), Seed: s.Seed,
		Components: []holders{}, Systems: append([]string{}, s.Systems...),
		Tables: s.Tables, Resources: typeNames(s.Resources), Relations: typeNames(s.Relations),
	}
	for _, t := range s.Components {
		v.Components = append(v.Components, holders{t.Name, t.Count})
	}
	for _, c := range s.Chunks {
		v.Chunks = append(v.Chunks, chunk{c.Type, len(c.Data), c.Plugin, c.Kind, c.Version})
	}
	return v
}

func typeNames(types []snapshot.TypeInfo) (names []string) {
	for _, t := range types {
		names = append(names, t.Name)
	}
	return names
}

func (v *inventory) print(c *console) error {
	t := c.table()
	fmt.Fprintf(t, "format\t%s\nentities\t%d\nframe\t%d\ndt\t%v\nprecision\t%s\nseed\t%d\n",
		v.Format, v.Entities, v.Frame, v.Dt, v.Precision, v.Seed)
	fmt.Fprintf(t, "systems\t%s\n", cmp.Or(strings.Join(v.Systems, ", "), "none"))
	list := func(label string, names []string) {
		if len(names) > 0 {
			fmt.Fprintf(t, "%s\t%s\n", label, textfile.Printable(strings.Join(names, ", ")))
		}
	}
	list("tables", v.Tables)
	list("resources", v.Resources)
	list("relations", v.Relations)
	if len(v.Components) > 0 {
		fmt.Fprint(t, "\ncomponent\tentities\n")
	}
	for _, h := range v.Components {
		fmt.Fprintf(t, "%s\t%d\n", textfile.Printable(h.Name), h.Entities)
	}
	if len(v.Chunks) > 0 {
		fmt.Fprint(t, "\nchunk\tbytes\towner\n")
	}
	for _, ch := range v.Chunks {
		fmt.Fprintf(t, "%#04x\t%d\t%s\n", ch.Type, ch.Bytes, textfile.Printable(ch.owner()))
	}
	return t.Flush()
}

func (c chunk) owner() string {
	switch {
	case c.Type == snapfile.SceneChunk:
		return "scene"
	case c.Type >= snapshot.PluginChunk:
		return fmt.Sprintf("%s, kind %d, version %d", c.Plugin, c.Kind, c.Version)
	}
	return "unknown"
}
