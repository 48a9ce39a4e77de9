package plugin

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// A Version is a semantic version.
type Version struct{ Major, Minor, Patch int }

// APIVersion returns the version of the engine API that this module provides.
func APIVersion() Version { return Version{Major: 1, Minor: 1} }

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch) }

// Satisfies reports whether v has the major version of required, and is no older.
func (v Version) Satisfies(required Version) bool {
	return v.Major == required.Major && cmp.Or(cmp.Compare(v.Minor, required.Minor), cmp.Compare(v.Patch, required.Patch)) >= 0
}

// A Plugin is a manifest and the function that carries it out. It holds no
// state, so one value can be installed into many engines.
type Plugin struct {
	// ID has the form "vendor.name". Everything that the plugin registers is
	// named ID, a dot, and a name of its own.
	ID      string
	Version Version

	// API is the oldest [APIVersion] that the plugin works with. Write it out
	// as a number.
	API Version

	// Extends lists the plugins that this one builds on.
	Extends []Requirement

	// Install registers the plugin's parts. It runs as a transaction, so its
	// changes to entities and resources are also rolled back if it fails.
	Install func(*Scope) error
}

// A Requirement names a plugin and the oldest version of it that will do.
type Requirement struct {
	ID      string
	Version Version
}

func (p *Plugin) String() string { return p.ID + " " + p.Version.String() }

// reserved is the namespace of the engine's own names.
const reserved = "swath"

func (p *Plugin) check() error {
	vendor, name, _ := strings.Cut(p.ID, ".")
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	switch {
	case vendor == "" || name == "" || strings.ContainsFunc(vendor+name, odd):
		return fmt.Errorf("plugin: id %q is not two words joined by a dot, as in \"acme.water\"", p.ID)
	case vendor == reserved:
		return fmt.Errorf("plugin: id %q is in the engine's own namespace", p.ID)
	case !APIVersion().Satisfies(Version{Major: p.API.Major, Minor: p.API.Minor}):
		return fmt.Errorf("plugin: %v needs engine API %v, but this engine has %v", p, p.API, APIVersion())
	case p.Install == nil:
		return fmt.Errorf("plugin: %v has no Install function", p)
	}
	return nil
}
