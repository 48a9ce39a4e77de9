// Package plugin installs and removes outside packages without a trace.
//
// A [Plugin] is a manifest and an Install function. Install uses the ordinary
// API: whatever it registers with the world, from components and hooks to
// indexes, relations, transactions and observers, becomes the plugin's. If it
// fails, or when the plugin is uninstalled, all of that is taken back.
//
//	var Wind = &plugin.Plugin{
//		ID: "acme.wind", Version: plugin.Version{Major: 1}, API: plugin.Version{Major: 1},
//		Install: func(s *plugin.Scope) error {
//			sail := store.Register[Sail](s.World(), s.Name("sail"))
//			return s.AddSystems(blow(s.Name("blow"), sail))
//		},
//	}
//
// Packages above this one take part through [Registry], [Service] and
// [Scope.OnUninstall].
//
// An [Engine] is for one goroutine at a time, between frames.
package plugin
