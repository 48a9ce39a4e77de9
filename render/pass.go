package render

import (
	"errors"
	"fmt"

	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/store"
)

// A Stage is a named part of the graph. Each runs after all of the one before.
type Stage string

// The stages, in order.
const (
	Compute     Stage = "compute"     // filling buffers and textures
	Opaque      Stage = "opaque"      // Solid shapes
	Transparent Stage = "transparent" // Alpha and Density shapes
	Post        Stage = "post"        // filters over the tone-mapped picture
	Overlay     Stage = "overlay"     // gauges and guides
)

var stages = []Stage{Compute, Opaque, Transparent, Post, Overlay}

// A Pass is one step in drawing a view.
//
// Of the passes that share a texture or buffer, those that only write it run
// first, then those that read and write it, then those that only read it. Where
// that leaves a choice, names decide, never the order of registration.
type Pass struct {
	// Name is a full name in the owner's namespace.
	Name  string
	Stage Stage

	// Reads and Writes name the resources that Draw uses. A pipeline goes in
	// Reads, and brings the reads and writes of its arguments. The canvas needs
	// no mention.
	Reads, Writes []string

	Draw func(*Frame) error
}

func (p Pass) references() []reference { return references(p.Reads, p.Writes, nil) }

// A Frame is what a pass draws with. It is valid during the call that it is
// passed to. A camera that the pass sets lasts as long.
type Frame struct {
	*Canvas
	World store.View
	View  int // the position of the canvas among those given to Render

	node *node
}

// Get returns a resource that the pass declared. It panics if there is none of
// that name and type.
func Get[T Resource](f *Frame, name string) T {
	value, _ := declared[T](f, name)
	return value
}

func declared[T Resource](f *Frame, name string) (value T, b *binding) {
	b = f.node.declared[name]
	if b == nil {
		panic(fmt.Sprintf("render: %q is not in the pass's Reads or Writes", name))
	}
	value, ok := b.resource.(T)
	if !ok {
		panic(fmt.Sprintf("render: %q is a %s, not a %T", name, b.resource.kind(), value))
	}
	return value, b
}

// Style returns a white style that draws with a [Pipeline], on the terms of [Get].
func (f *Frame) Style(pipeline string) Style {
	p, b := declared[Pipeline](f, pipeline)
	return Style{Color: RGB(0xffffff), Blend: p.Blend, shader: b.shader.(Shader), bindings: &b.arguments}
}

// Dispatch calls the shader of a [ComputePipeline] for each part from 0 up to
// n in turn, on the terms of [Get].
func (f *Frame) Dispatch(pipeline string, n int) {
	_, b := declared[ComputePipeline](f, pipeline)
	shader := b.shader.(ComputeShader)
	for i := range n {
		shader(i, &b.arguments)
	}
}

// Render runs every pass on each view in turn. It is for use between frames. It
// neither steps the world nor clears the canvases, so what systems drew stays.
//
// A pass's error or panic ends the call, and is returned under the pass's name.
func Render(e *plugin.Engine, views ...*Canvas) error {
	g := graphOf(e)
	if g.frame.node != nil {
		return errors.New("render: Render called from a pass")
	}
	if err := g.compile(); err != nil {
		return err
	}
	defer func() { g.frame = Frame{} }()
	for i, c := range views {
		if c == nil {
			return fmt.Errorf("render: view %d is nil", i)
		}
		flattened := false
		for _, n := range g.order {
			if !flattened && (n.Stage == Post || n.Stage == Overlay) {
				c.flatten()
				flattened = true
			}
			g.frame = Frame{c, e.World().View(), i, n}
			if err := g.frame.run(); err != nil {
				return fmt.Errorf("render: %v, in view %d: %w", n, i, err)
			}
		}
	}
	return nil
}

func (f *Frame) run() (err error) {
	defer f.SetCamera(f.camera)
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	return f.node.Draw(f)
}

// Order returns the names of the engine's passes in the order in which they run.
func Order(e *plugin.Engine) []string {
	g := graphOf(e)
	if g.compile() != nil { // only in mid installation
		return nil
	}
	var names []string
	for _, n := range g.order {
		names = append(names, n.Name)
	}
	return names
}
