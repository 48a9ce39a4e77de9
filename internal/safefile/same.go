package safefile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Same reports whether two paths lead to one file, which need not exist yet.
func Same(a, b string) bool {
	a, errA := resolve(a)
	b, errB := resolve(b)
	if errA != nil || errB != nil {
		return false
	}
	dirA, nameA := filepath.Split(a)
	dirB, nameB := filepath.Split(b)
	ignoresCase := runtime.GOOS == "windows" || runtime.GOOS == "darwin"
	alike := nameA == nameB || ignoresCase && strings.EqualFold(nameA, nameB)
	return sameExisting(a, b) || alike && sameExisting(dirA+".", dirB+".")
}

func sameExisting(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
