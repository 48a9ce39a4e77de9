package check

import (
	"errors"
	"flag"
	"os"
	"strconv"
	"testing"
)

// MainSeeded is the TestMain of a package with rapid's property tests. It fixes
// their seed and number; pass -rapid.seed=0 for a random seed.
func MainSeeded(m *testing.M, checks int) {
	err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", strconv.Itoa(checks)), flag.Set("rapid.nofailfile", "true"))
	if err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
