// Package inspect shows a running world in a browser: a live picture, its tables, entities,
// resources and schedule. The page can pause, step, go back and edit values.
//
// A program adds one line, and goes on calling Step as before:
//
//	inspect.Serve(s, inspect.Options{})
//
// [Serve] listens on loopback and prints the page's URL. A program with a server of its own mounts the handler from [New].
//
// The inspector touches the world only between frames, on the goroutine that steps,
// and for a bounded share of its time. A pause holds that goroutine inside Step.
// docs/inspector.md describes the page and the JSON API behind it.
package inspect
