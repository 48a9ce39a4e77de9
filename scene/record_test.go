package scene_test

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
)

func TestRecording(t *testing.T) {
	s := parse(t, `{"dt": 0.1, "systems": [{"name": "age"}], "entities": [
		{"name": "=a", "lifetime": 0.25}, {"name": "b,c", "position": [1, 2, 3]}]}`)
	var b strings.Builder
	r, err := s.NewRecorder(&b)
	check.OK(t, err)
	check.OK(t, r.Record())
	run(t, s, scheduler.Options{}, 3)
	// It takes the dead entity's slot, and must not take its number.
	s.World.Spawn(motion.Register[float32](s.World).Mass.Of(float32(math.Inf(-1))))
	check.OK(t, r.Record())
	check.OK(t, r.Flush())
	const want = `frame,time,entity,name,x,y,z,vx,vy,vz,mass,lifetime
0,0,0,'=a,,,,,,,,0.25
0,0,1,"b,c",1,2,3,,,,,
3,0.3,4294967296,,,,,,,,-inf,
3,0.3,1,"b,c",1,2,3,,,,,
`
	if b.String() != want {
		t.Errorf("got\n%s", &b)
	}
}

func TestRecordingDoesNotAllocate(t *testing.T) {
	s := parse(t, `{"spawn": [{"count": 5000, "name": "Average", "mass": 1, "position": {"min": [0, 0, 0], "max": [1, 1, 1]}}]}`)
	r, err := s.NewRecorder(io.Discard)
	check.OK(t, err)
	if n := testing.AllocsPerRun(3, func() { check.OK(t, r.Record()) }); n > 0 {
		t.Errorf("%v allocations for a frame", n)
	}
}
