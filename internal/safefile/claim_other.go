//go:build !(darwin || freebsd || linux || netbsd || openbsd)

package safefile

import "os"

// Without flock, only its age tells that a temporary file is abandoned.

func claim(*os.File) {}

func claimed(string) (held, known bool) { return false, false }

func awaitTurn(*os.File) {}

// rename closes f first, since Windows moves no open file.
func rename(f *os.File, path string) error {
	if err := f.Close(); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
