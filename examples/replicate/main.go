// Replicate runs a server and two clients over loopback TCP. Each client gets the entities near it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
)

const maxEntities = 10_000_000

func main() {
	entities := flag.Int("entities", 100_000, "the number of entities on the server")
	frames := flag.Int("frames", 200, "the number of frames; the second client joins halfway")
	flag.Parse()
	if flag.NArg() > 0 || *entities < 0 || *entities > maxEntities || *frames < 2 {
		fmt.Fprintf(os.Stderr, "replicate: give -entities from 0 to %d, -frames from 2, and no other argument\n", maxEntities)
		os.Exit(2)
	}
	if _, _, err := run(os.Stdout, *entities, *frames); err != nil {
		fmt.Fprintln(os.Stderr, "replicate:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, entities, frames int) (*server, []*client, error) {
	s, err := newServer(entities)
	if err != nil {
		return nil, nil, err
	}
	clients := []*client{newClient(vec{X: 400, Y: 500}), newClient(vec{X: 550, Y: 500})}
	failures := make([]error, len(clients)+1)
	var playing sync.WaitGroup
	for i, c := range clients {
		conn, err := net.Dial("tcp", s.listener.Addr().String())
		if err == nil {
			playing.Go(func() { failures[i] = c.play(conn) })
			err = s.accept()
		}
		for frame := 0; frame < (frames+i)/2 && err == nil; frame++ {
			err = s.step()
		}
		if failures[len(clients)] = err; err != nil {
			break
		}
	}
	s.close()
	playing.Wait()
	if err := errors.Join(failures...); err != nil {
		return nil, nil, err
	}
	for i, c := range clients {
		p := s.peers[i]
		fmt.Fprintf(out, "client %d: has %d of %d entities at frame %d; joined with %d bytes, then got %d a frame\n",
			i+1, c.world.Len(), s.world.Len(), c.replica.Version(), p.firstBytes, p.laterBytes/max(p.deltas-1, 1))
	}
	return s, clients, nil
}
