//go:build !(darwin || freebsd || linux || netbsd || openbsd)

package safefile

// Without flock, only its age tells that a temporary file is abandoned.

func claim(string) (release func()) { return func() {} }

func claimed(string) (held, known bool) { return false, false }
