package main

import (
	"net"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
)

func TestEachClientEndsWithTheEntitiesNearIt(t *testing.T) {
	var out strings.Builder
	s, clients, err := run(&out, 5000, 41)
	check.OK(t, err)
	check.Equal(t, "the lines about frame 41", strings.Count(out.String(), "of 5000 entities at frame 41;"), 2)
	for _, c := range clients {
		near := 0
		for found := range s.grid.Within(c.at, sight) {
			want, _ := s.Position.Get(found.Entity)
			got, _ := c.Position.Get(found.Entity)
			check.Equal(t, "a position", got, want)
			check.Equal(t, "has a velocity", c.Velocity.Has(found.Entity), false)
			near++
		}
		check.Equal(t, "the client's entities", c.world.Len(), near)
		check.Equal(t, "some are near", near > 100, true)
	}
}

func TestTheServerOutlivesAClient(t *testing.T) {
	s, err := newServer(100)
	check.OK(t, err)
	defer s.close()
	conn, err := net.Dial("tcp", s.listener.Addr().String())
	check.OK(t, err)
	_, err = conn.Write(make([]byte, 12))
	check.OK(t, err)
	check.OK(t, s.accept())
	conn.Close()
	for len(s.peers) > 0 {
		check.OK(t, s.step())
	}
	check.OK(t, s.step())
}
