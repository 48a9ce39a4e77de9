package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
)

var update = flag.Bool("update", false, "rewrite the page's outputs, and this folder's files from the page")

const pagePath = "../../docs/tutorial.md"

var (
	fence    = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileName = regexp.MustCompile(`^// (\w+\.go)\n`)
)

// A program is the reader's files so far, by name.
type program map[string]string

// follow does what the page says, and returns the finished program. It replaces
// each shown output by what run makes of it and of the program at that point.
func follow(t *testing.T, run func(p program, shown string) string) (p program, page string) {
	t.Helper()
	p = make(program)
	page = fence.ReplaceAllStringFunc(read(t, pagePath), func(block string) string {
		switch parts := fence.FindStringSubmatch(block); parts[1] {
		case "go":
			p.add(t, parts[2])
		case "text":
			return "```text\n" + run(p, parts[2]) + "```"
		case "sh":
		default:
			t.Fatalf("a block that nothing checks:\n%s", block)
		}
		return block
	})
	return p, page
}

func (p program) add(t *testing.T, code string) {
	t.Helper()
	if name := fileName.FindStringSubmatch(code); name != nil {
		p[name[1]] = code[len(name[0]):]
		return
	}
	signature, _, _ := strings.Cut(code, "\n")
	function := regexp.MustCompile(`(?ms)^` + regexp.QuoteMeta(signature) + `$.*?^}\n`)
	for name, text := range p {
		if function.MatchString(text) {
			p[name] = function.ReplaceAllLiteralString(text, code)
			return
		}
	}
	t.Fatalf("no file has the function to replace: %s", signature)
}

// run compiles the program's kernels, builds it against this module, and returns what it prints.
func (p program) run(t *testing.T, swathgen string) string {
	t.Helper()
	root, err := filepath.Abs("../..")
	check.OK(t, err)
	const module = "github.com/swath-ecs/swath"
	dir, files := t.TempDir(), maps.Clone(p)
	files["go.sum"] = read(t, "../../go.sum")
	files["go.mod"] = strings.Replace(read(t, "../../go.mod"), module, "snow", 1) + fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", module, root)
	for name, text := range files {
		check.OK(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	command(t, dir, swathgen)
	return command(t, dir, "go", "run", ".")
}

func command(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, out)
	}
	return string(out)
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check.OK(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestEveryStepPrintsWhatThePageShows(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the program once for each step")
	}
	if _, err := os.Stat("../../swathgen"); err != nil {
		t.Skip("it needs a checkout of the whole project")
	}
	swathgen := filepath.Join(t.TempDir(), "swathgen.exe")
	command(t, "../../swathgen", "go", "build", "-o", swathgen)
	p, page := follow(t, func(p program, shown string) string {
		printed := p.run(t, swathgen)
		if printed != shown && !*update {
			t.Errorf("the page shows\n%sbut the program prints\n%s", shown, printed)
		}
		return printed
	})
	if *update {
		p[pagePath] = page
		for path, text := range p {
			check.OK(t, os.WriteFile(path, []byte(text), 0o666))
		}
	}
}

func TestThePageEndsWithThisProgram(t *testing.T) {
	p, _ := follow(t, func(_ program, shown string) string { return shown })
	files, err := filepath.Glob("*.go")
	check.OK(t, err)
	files = slices.DeleteFunc(files, func(name string) bool {
		return name == "doc.go" || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "swath_kernels")
	})
	check.Slice(t, "the page's files", slices.Sorted(maps.Keys(p)), files...)
	for name, text := range p {
		check.Equal(t, name, read(t, name), text)
	}
}

// This one runs in the test's own process, so it covers other architectures.
func TestTheLastTwoOutputsHaveThisChecksum(t *testing.T) {
	var outputs []string
	follow(t, func(_ program, shown string) string { outputs = append(outputs, shown); return shown })

	t.Chdir(t.TempDir())
	out, err := os.Create("out.txt")
	check.OK(t, err)
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = out
	main()
	check.OK(t, out.Close())

	printed := read(t, "out.txt")
	check.Equal(t, "the output", printed, outputs[len(outputs)-1])
	for line := range strings.Lines(strings.Join(outputs[len(outputs)-2:], "")) {
		check.Equal(t, "whether "+line+"has the final result", strings.HasSuffix(line, printed), true)
	}
}
