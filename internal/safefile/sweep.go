package safefile

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

func tempName() string { return ".swath-" + rand.Text() + ".tmp" }

var tempPattern = regexp.MustCompile(`^\.swath-[A-Z2-7]{26,}\.tmp$`)

// idle is how long a temporary file must have lain untouched to count as
// abandoned, when no lock can tell.
const idle = time.Hour

// sweep removes the abandoned temporary files beside the caller's own. It runs
// before writing, because they may be what fills the disk.
func sweep(own string) {
	dir, ownName := filepath.Split(own)
	entries, _ := os.ReadDir(dir + ".")
	for _, entry := range entries {
		name := entry.Name()
		if name == ownName || !entry.Type().IsRegular() || !tempPattern.MatchString(name) {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			continue
		}
		// The writer of an empty file may be about to claim it.
		abandoned := time.Since(info.ModTime()) > idle
		if held, known := claimed(dir + name); known {
			abandoned = !held && (abandoned || info.Size() > 0)
		}
		if abandoned {
			os.Remove(dir + name)
		}
	}
}
