package hugepage

import "testing"

func TestGODEBUGDisablesHugePages(t *testing.T) {
	for godebug, want := range map[string]bool{
		"": false, "disablethp=1": true, "a=1,disablethp=1,b=0": true, "xdisablethp=1": false,
		"disablethp=1,disablethp=0": false, "disablethp=1,disablethp=no": true,
	} {
		if disablesHugePages(godebug) != want {
			t.Errorf("%q: want %t", godebug, want)
		}
	}
}
