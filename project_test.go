package swath_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/swath-ecs/swath/"

// layers lists the folders from the bottom up. A package may import only from
// its own folder, from those before it, and from internal.
var layers = []string{
	"kernels", "store", "store/txn", "store/index", "store/relation", "scheduler",
	"snapshot", "motion", "plugin", "graph", "lattice", "spatial", "render", "scene", "wasm", "conformance",
	"diff", "delta", "inspect", "record", "sweep",
	"bench", "examples", "cmd",
}

// layerOf returns the position in layers of the deepest folder that holds the
// package, or -1.
func layerOf(pkg string) int {
	for i, folder := range slices.Backward(layers) {
		if strings.HasPrefix(pkg+"/", module+folder+"/") {
			return i
		}
	}
	return -1
}

// dependencies maps each package to all the non-standard ones it depends on.
func dependencies(t *testing.T) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal("go list:", err)
	}
	graph := make(map[string][]string)
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		graph[fields[0]] = slices.DeleteFunc(fields[1:], func(dep string) bool {
			host, _, _ := strings.Cut(dep, "/")
			return !strings.Contains(host, ".") && dep != "runtime/cgo"
		})
	}
	return graph
}

func TestImportsPointDown(t *testing.T) {
	for pkg, deps := range dependencies(t) {
		own := layerOf(pkg)
		if own < 0 {
			if strings.HasPrefix(pkg, module) && !strings.HasPrefix(pkg, module+"internal/") {
				t.Errorf("%s is in no layer", pkg)
			}
			continue
		}
		for _, dep := range deps {
			if layerOf(dep) > own {
				t.Errorf("%s depends on %s, which is above it", pkg, dep)
			}
		}
	}
}

func TestTheCoreHasFewDependencies(t *testing.T) {
	allowed := []string{module, "github.com/klauspost/cpuid/", "golang.org/x/sys/"}
	for pkg, deps := range dependencies(t) {
		if own := layerOf(pkg); own < 0 || own > slices.Index(layers, "plugin") {
			continue
		}
		for _, dep := range deps {
			if !slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(dep, prefix) }) {
				t.Errorf("%s depends on %s", pkg, dep)
			}
		}
	}
}

// imports maps each package, without the module's path, to those of the module that it or its tests import.
func imports(t *testing.T, withTests bool) map[string][]string {
	t.Helper()
	format := `{{.ImportPath}} {{join .Imports " "}}`
	if withTests {
		format += ` {{join .TestImports " "}} {{join .XTestImports " "}}`
	}
	out, err := exec.Command("go", "list", "-f", format, "./...").Output()
	if err != nil {
		t.Fatal("go list:", err)
	}
	graph := make(map[string][]string)
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "./")) {
		fields := strings.Fields(line)
		graph[fields[0]] = slices.DeleteFunc(fields[1:], func(dep string) bool { return !strings.HasPrefix(dep, "./") })
	}
	return graph
}

func TestWhatOnePackageUsesLivesUnderIt(t *testing.T) {
	graph := imports(t, true)
	for shared := range graph {
		users := make(map[string]bool)
		for pkg, deps := range graph {
			if parts := strings.Split(pkg, "/"); pkg != shared && slices.Contains(deps, shared) {
				users[parts[1]] = true
			}
		}
		if strings.HasPrefix(shared, "./internal/") && len(users) == 1 && !users["internal"] {
			t.Errorf("%s is used by %v alone", shared, users)
		}
	}
}

func TestTheCoreImportsNoLayerAndToolsNeedNoCore(t *testing.T) {
	// These ask the core about the world as a whole. No tool gets values from it.
	excused := []string{"./wasm", "./conformance"}
	for pkg, deps := range imports(t, false) {
		aboveLayers := layerOf(module+pkg[2:]) > slices.Index(layers, "spatial")
		if aboveLayers && slices.Contains(deps, "./internal/core") && !slices.Contains(excused, pkg) {
			t.Errorf("%s imports the core; use the public access by run-time type", pkg)
		}
		for _, dep := range deps {
			if strings.HasPrefix(pkg, "./internal/") && pkg != "./internal/kerneltest" && !strings.HasPrefix(dep, "./internal/") {
				t.Errorf("%s is shared, but imports %s", pkg, dep)
			}
		}
	}
}

func TestArchitectureShowsEveryPackage(t *testing.T) {
	page := prose(t, "ARCHITECTURE.md")
	for pkg := range imports(t, false) {
		folder, inModule := strings.CutPrefix(pkg, "./")
		if inModule && layerOf(module+folder) < slices.Index(layers, "bench") && !strings.Contains(page, "`"+folder+"/`") {
			t.Errorf("ARCHITECTURE.md lacks %s", folder)
		}
	}
}

func TestReadmeShowsTheTestedExample(t *testing.T) {
	program := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		_, text, _ := strings.Cut(string(data), "package main")
		text, _, _ = strings.Cut(text, "```")
		// In this module, the compiler is run from the checkout.
		text = strings.Replace(text, "go run -C ../../swathgen . ../examples/hello", "go tool swathgen", 1)
		return strings.Join(strings.Fields(text), " ")
	}
	if shown, tested := program("README.md"), program("examples/hello/main.go"); tested == "" || shown != tested {
		t.Errorf("the README shows\n%s\nbut the example is\n%s", shown, tested)
	}
}
