package main

import (
	"encoding/binary"
	"errors"
	"io"
	"net"

	"github.com/swath-ecs/swath/delta"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/store"
)

type client struct {
	motion.Components[float32]
	at      vec
	world   *store.World
	replica *delta.Replica
}

func newClient(at vec) *client {
	w := store.NewWorld()
	return &client{motion.Register[float32](w), at, w, delta.NewReplica(w, delta.Options{})}
}

// play says where the client is, and then applies and acknowledges deltas until the server ends.
func (c *client) play(conn net.Conn) error {
	defer conn.Close()
	err := binary.Write(conn, binary.LittleEndian, c.at)
	for err == nil {
		if err = c.replica.Receive(conn); err == nil {
			// A game would draw c.world here.
			err = binary.Write(conn, binary.LittleEndian, c.replica.Version())
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
