package delta_test

import (
	"fmt"
	"log"

	"github.com/swath-ecs/swath/delta"
	"github.com/swath-ecs/swath/store"
)

func Example() {
	server, client := store.NewWorld(), store.NewWorld()
	health := store.Register[int32](server, "game.health")
	store.Register[int32](client, "game.health")
	hero := server.Spawn(health.Of(100))

	source := delta.NewSource(server)
	feed, replica := source.NewFeed(delta.Filter{}), delta.NewReplica(client, delta.Options{})
	for frame := range 3 {
		*health.Ptr(hero) -= 10
		source.Capture()
		data, err := feed.Append(nil)
		if err != nil {
			log.Fatal(err)
		}
		if frame == 1 {
			continue // the network loses it
		}
		if err := replica.Apply(data); err != nil {
			log.Fatal(err)
		}
		if err := feed.Ack(replica.Version()); err != nil {
			log.Fatal(err)
		}
		fmt.Println(client.Describe(hero))
	}
	// Output:
	// 0v1 {game.health: 90}
	// 0v1 {game.health: 70}
}
