package scene

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/swath-ecs/swath/motion"
)

// adopted returns s with what a loader would have worked out about its world.
// That is s itself, unless it was built by hand or given another world. The
// world is only read, so that saving cannot change it.
func (s *Scene) adopted() (*Scene, error) {
	if s.World == nil {
		return nil, &Error{Err: errors.New("the Scene has no World")}
	}
	if s.World == s.loaded {
		return s, nil
	}
	a := *s
	if a.Precision == 0 {
		a.Precision = s.motionPrecision()
	}
	if a.Precision != Float32 && a.Precision != Float64 {
		return nil, &Error{Path: "precision", Err: fmt.Errorf("expected scene.Float32 or scene.Float64, found %d", a.Precision)}
	}
	known := s.components
	if known == nil {
		stock := NewLoader(Options{}).newDecoder()
		stock.Precision = a.Precision
		stock.register()
		known = stock.components
	}
	a.components = nil
	for _, c := range known {
		own := s.World.Lookup(c.typ.Name())
		if own == nil || own.Role() != c.typ.Role() {
			continue
		}
		if own.GoType() != c.typ.GoType() {
			return nil, &Error{Err: fmt.Errorf("the world's %q is a %v, but a scene in %v has a %v",
				own.Name(), own.GoType(), a.Precision, c.typ.GoType())}
		}
		c.typ = own
		a.components = append(a.components, c)
	}
	return &a, nil
}

// motionPrecision returns that of the world's positions, or the default.
func (s *Scene) motionPrecision() Precision {
	if t := s.World.Lookup("motion.position"); t != nil && t.GoType() == reflect.TypeFor[motion.Vec3[float64]]() {
		return Float64
	}
	return Float32
}
