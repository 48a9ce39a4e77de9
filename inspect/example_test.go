package inspect_test

import (
	"log"
	"net/http"

	"github.com/swath-ecs/swath/inspect"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func ExampleServe() {
	s, err := scheduler.New(store.NewWorld(), scheduler.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	// The first Step waits until the page starts the run.
	if _, err := inspect.Serve(s, inspect.Options{Paused: true, History: 60, Edit: true}); err != nil {
		log.Print(err)
		return
	}
	for range 1000 {
		if err := s.Step(1.0 / 60); err != nil {
			log.Print(err)
			break
		}
	}
}

func ExampleNew() {
	s, err := scheduler.New(store.NewWorld(), scheduler.Options{})
	if err != nil {
		log.Fatal(err)
	}
	in, err := inspect.New(s, inspect.Options{})
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("/debug/swath/", in)
	log.Print("the inspector is at http://localhost:8080/debug/swath", in.URL())
}
