package main

import (
	"encoding/binary"
	"log"
	"math/rand/v2"
	"net"
	"slices"
	"time"

	"github.com/swath-ecs/swath/delta"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

type vec = motion.Vec3[float32]

const (
	side, sight = 1000, 100
	patience    = 10 * time.Second // with a client
)

type server struct {
	motion.Components[float32]
	world     *store.World
	scheduler *scheduler.Scheduler
	grid      *spatial.Grid[float32]
	source    *delta.Source
	listener  *net.TCPListener
	peers     []*peer
	buffer    []byte
}

// A peer is a client as the server knows it.
type peer struct {
	conn *net.TCPConn
	feed *delta.Feed

	deltas, firstBytes, laterBytes int
}

// newServer scatters entities, of which one in ten moves.
func newServer(entities int) (s *server, err error) {
	w, dice := store.NewWorld(), rand.New(rand.NewPCG(1, 2))
	s = &server{Components: motion.Register[float32](w), world: w, source: delta.NewSource(w)}
	for i := range entities {
		var velocity vec
		if i%10 == 0 {
			velocity = vec{X: 60*dice.Float32() - 30, Y: 60*dice.Float32() - 30}
		}
		w.Spawn(s.Position.Of(vec{X: side * dice.Float32(), Y: side * dice.Float32()}), s.Velocity.Of(velocity))
	}
	s.grid = spatial.NewGrid(s.Position, spatial.GridOptions[float32]{CellSize: sight})
	s.scheduler, err = scheduler.New(w, scheduler.Options{}, scheduler.Chain(s.Advance(), s.Bounce(vec{}, vec{X: side, Y: side, Z: 1}, 1))...)
	if err == nil {
		s.listener, err = net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	}
	return s, err
}

// accept waits for a client to say where it is, and gives it a feed of the positions near there.
func (s *server) accept() error {
	conn, err := s.listener.AcceptTCP()
	if err != nil {
		return err
	}
	var at vec
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	if err := binary.Read(conn, binary.LittleEndian, &at); err != nil {
		conn.Close()
		return err
	}
	feed := s.source.NewFeed(delta.Filter{
		Only: []store.AnyComponent{s.Position},
		Entities: func(yield func(store.Entity) bool) {
			for near := range s.grid.Within(at, sight) {
				if !yield(near.Entity) {
					return
				}
			}
		},
	})
	s.peers = append(s.peers, &peer{conn: conn, feed: feed})
	go hearAcks(conn, feed)
	return nil
}

// hearAcks runs beside the frames, until the client hangs up, falls silent or lies.
func hearAcks(conn net.Conn, feed *delta.Feed) {
	defer conn.Close()
	for {
		var version uint64
		_ = conn.SetReadDeadline(time.Now().Add(patience))
		if binary.Read(conn, binary.LittleEndian, &version) != nil || feed.Ack(version) != nil {
			return
		}
	}
}

// step runs a frame and sends it, without waiting for any acknowledgement.
func (s *server) step() error {
	if err := s.scheduler.Step(1.0 / 60); err != nil {
		return err
	}
	s.grid.Refresh()
	s.source.Capture()
	s.peers = slices.DeleteFunc(s.peers, func(p *peer) bool {
		err := s.send(p)
		if err != nil {
			log.Printf("dropping a client: %v", err)
			p.feed.Close()
			p.conn.Close()
		}
		return err != nil
	})
	return nil
}

func (s *server) send(p *peer) (err error) {
	if s.buffer, err = p.feed.Append(s.buffer[:0]); err != nil {
		return err
	}
	if p.deltas++; p.deltas == 1 {
		p.firstBytes = len(s.buffer)
	} else {
		p.laterBytes += len(s.buffer)
	}
	_ = p.conn.SetWriteDeadline(time.Now().Add(patience))
	_, err = p.conn.Write(s.buffer)
	return err
}

// close lets the clients read to the end.
func (s *server) close() {
	s.listener.Close()
	s.scheduler.Close()
	for _, p := range s.peers {
		_ = p.conn.CloseWrite()
	}
}
