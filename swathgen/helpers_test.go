package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// tool is the path of the command under test.
var tool string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "swathgen")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	tool = filepath.Join(dir, "swathgen.exe")
	if out, err := exec.Command("go", "build", "-o", tool).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

// A module is a user's module, which depends on the Swath of this checkout.
type module struct {
	testing.TB
	dir string
}

func newModule(t testing.TB, files map[string]string) module {
	t.Helper()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	definition, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		t.Skip("the tests need a checkout of the whole project")
	}
	m := module{t, t.ArtifactDir()}
	const swath = "github.com/swath-ecs/swath"
	m.write("go.mod", strings.Replace(string(definition), swath, "example.com/user", 1)+
		fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", swath, root))
	m.write("go.sum", read(t, filepath.Join(root, "go.sum")))
	for name, text := range files {
		m.write(name, text)
	}
	return m
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func (m module) read(name string) string { return read(m.TB, filepath.Join(m.dir, name)) }

func (m module) write(name, text string) {
	m.Helper()
	path := filepath.Join(m.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		m.Fatal(err)
	}
}

func isLong(t testing.TB) {
	if testing.Short() {
		t.Skip("it builds a program, or runs swathgen many times")
	}
}

// try runs a command in the module. Leading arguments such as GOARCH=arm64 go to its environment.
func (m module) try(args ...string) (output string, err error) {
	env := os.Environ()
	for strings.Contains(args[0], "=") {
		env, args = append(env, args[0]), args[1:]
	}
	if args[0] == "go" {
		isLong(m)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = m.dir, env
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (m module) run(args ...string) string {
	m.Helper()
	out, err := m.try(args...)
	if err != nil {
		m.Fatalf("%v: %v\n%s", args, err, out)
	}
	return out
}

// fails checks that a command fails, and says all the things wanted.
func (m module) fails(args []string, wanted ...string) {
	m.Helper()
	out, err := m.try(args...)
	if err == nil {
		m.Fatalf("%v succeeded; want %q", args, wanted)
	}
	for _, want := range wanted {
		if !strings.Contains(out, want) {
			m.Errorf("%v said\n%s\nwant %q", args, out, want)
		}
	}
}
