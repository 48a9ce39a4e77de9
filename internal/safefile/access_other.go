//go:build !unix

package safefile

import (
	"io/fs"
	"os"
)

func copyOwner(*os.File, fs.FileInfo) bool { return true }

func checkStream(string) error { return nil }
