// Package delta keeps replicas of a world up to date, by sending exactly what has changed.
//
// The sender has a [Source], and a [Feed] for each receiver:
//
//	source := delta.NewSource(w)
//	feed := source.NewFeed(delta.Filter{})
//
//	source.Capture() // after each frame
//	data, err := feed.Append(data[:0])
//
// The receiver has a [Replica], and tells the sender what it has:
//
//	replica := delta.NewReplica(w, delta.Options{})
//
//	err := replica.Apply(data)
//	version := replica.Version() // for feed.Ack(version)
//
// A delta holds all that has changed since the last version that was
// acknowledged. So deltas and acknowledgements may be lost, repeated or late.
// Carrying them is up to the program.
//
// docs/replication.md is the manual, and specifies the format.
//
// # Concurrency
//
// [Feed.Append] does not look at the world, so different feeds may append at
// once, and beside a frame. [Feed.Ack] may be called at any time. The other calls need the
// source to themselves, and [Source.Capture] and a [Replica] need their world too.
package delta
