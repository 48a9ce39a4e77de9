package safefile

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// maxAttribute is the kernel's limit on a value, and on the list of names.
const maxAttribute = 64 << 10

// copyAttributes gives f the access control list, the security label and the
// user's attributes of the file at path, as far as the file system allows.
func copyAttributes(f *os.File, path string) {
	// The folder's default list may let in users whom the old file kept out.
	_ = unix.Fremovexattr(int(f.Fd()), "system.posix_acl_access")
	if n, err := unix.Listxattr(path, nil); err != nil || n == 0 {
		return
	}
	buffer := make([]byte, maxAttribute)
	n, err := unix.Listxattr(path, buffer)
	if err != nil {
		return
	}
	for name := range strings.SplitSeq(string(buffer[:n]), "\x00") {
		// The rest, such as signatures, vouch for the old bytes.
		if !strings.HasPrefix(name, "user.") && !strings.HasPrefix(name, "system.") && name != "security.selinux" {
			continue
		}
		if size, err := unix.Getxattr(path, name, buffer); err == nil {
			_ = unix.Fsetxattr(int(f.Fd()), name, buffer[:size], 0)
		}
	}
}
