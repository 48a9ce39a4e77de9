// Package core is the untyped engine behind package store: slots, tables, write
// stamps, queries and the journal. Layers above follow it through watchers, and
// replace its state through a [Restoration].
//
// Package store gives it types and documentation. The scheduler, the scene
// loader and the layers over the store convert a store value to its twin here
// when they need rows or values without knowing their Go type. Every struct
// that store wraps therefore keeps its fields unexported.
package core
