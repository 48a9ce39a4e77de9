package scheduler

// An Outbox lets a kernel emit one event from its row. Its fields are for
// compiled code to reach; use [Outbox.Emit].
type Outbox[T any] struct {
	Value T
	Sent  uint32
}

// Emit sends the event. The frame fails if a row sends two through one outbox.
func (o *Outbox[T]) Emit(event T) { o.Value, o.Sent = event, o.Sent+1 }

// Port emits e for the rows that have sent it.
func (*Outbox[T]) Port(s *Setup, e Event[T]) Port[Outbox[T]] {
	emitter := Emits(s, e)
	return newOutlet[Outbox[T]](s, "emits twice through one Outbox", func(t Tile, rows []Outbox[T], senders []int32) {
		log := emitter.logs.Log(t.at.job)
		for _, i := range senders {
			log.Push(rows[i].Value)
		}
	})
}

// An outlet is a port whose rows may each send one T.
type outlet[T any] interface {
	~struct {
		Value T
		Sent  uint32
	}
}

// newOutlet returns a port that calls send with the rows that have something to send.
// Few do as a rule, so those are cleared afterwards, and the others never.
func newOutlet[R outlet[T], T any](s *Setup, twice string, send func(t Tile, rows []Outbox[T], senders []int32)) Port[R] {
	room := newBuffer[int32](s, 1, s.scheduler.maxScratchRows())
	port := NewPort(s, func(Tile, []R) {}, func(t Tile, own []R) {
		rows := outboxesOf[T](own)
		senders := findSenders(room.In(t), rows)
		for _, i := range senders {
			if rows[i].Sent > 1 {
				panic("scheduler: a row " + twice)
			}
		}
		send(t, rows, senders)
		if len(senders) > len(rows)/8 {
			clear(rows)
			return
		}
		for _, i := range senders {
			rows[i] = Outbox[T]{}
		}
	})
	sys := s.system()
	sys.hooks.discard = append(sys.hooks.discard, func() {
		for _, rows := range *port.rows.perWorker {
			clear(rows)
		}
	})
	return port
}

// findSenders passes over eight silent rows at a time. Among the others it does not branch, since who sends is hard to predict.
func findSenders[T any](room []int32, rows []Outbox[T]) []int32 {
	n := 0
	for lo := 0; lo < len(rows); lo += 8 {
		r := rows[lo:min(lo+8, len(rows))]
		if len(r) == 8 && r[0].Sent|r[1].Sent|r[2].Sent|r[3].Sent|r[4].Sent|r[5].Sent|r[6].Sent|r[7].Sent == 0 {
			continue
		}
		for i := range r {
			room[n] = int32(lo + i)
			n += int(min(r[i].Sent, 1))
		}
	}
	return room[:n]
}
