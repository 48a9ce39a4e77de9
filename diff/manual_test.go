package diff_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
)

func TestTheManualShowsTheStepsOfTheExample(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		check.OK(t, err)
		return string(data)
	}
	words := func(text string) string { return strings.Join(strings.Fields(strings.ReplaceAll(text, "//", "")), " ") }
	_, steps, _ := strings.Cut(read("../docs/debugging.md"), "\n## Tracing")
	steps, _, _ = strings.Cut(steps, "\n## ")
	blocks := regexp.MustCompile("(?s)```\\w*(.*?)```").FindAllStringSubmatch(steps, -1)
	check.Equal(t, "blocks of code and output", len(blocks), 5)
	for _, block := range blocks {
		if !strings.Contains(words(read("example_test.go")), words(block[1])) {
			t.Errorf("the example lacks%s", block[1])
		}
	}
}
