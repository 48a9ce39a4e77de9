package store_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
)

func TestAHandlesMethodsAreInlinedIntoUsersCode(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a package")
	}
	said, err := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-m", "./testdata/user").CombinedOutput()
	check.OK(t, err)
	check.Equal(t, "inlined calls", strings.Count(string(said), "inlining call to"), 2)
}
