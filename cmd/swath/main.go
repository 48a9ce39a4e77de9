// Swath runs and examines scenes.
//
// Usage:
//
//	swath init FILE
//	swath run SCENE [flags]
//	swath plan SCENE [flags]
//	swath inspect FILE [flags]
//	swath diff A B [flags]
//	swath cpu
//
// "swath help COMMAND" lists a command's flags, and docs/cli.md is the manual.
// The exit status is 0 on success, 1 for a failure and 2 for a wrong call.
// That of diff is 1 if the worlds differ, and 2 for any trouble.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"github.com/swath-ecs/swath/internal/memory"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/scene"
)

// A command is the first word of a call.
type command struct {
	name, summary string
	operand       string // what its arguments are called, if it takes any
	// define declares the flags and returns what runs once they are parsed.
	define func(*pflag.FlagSet) action
}

type action func(c *console, scenePath string) error

var commands = []command{
	{"init", "Write a starter scene to a new .json file", "FILE", defineInit},
	{"run", "Run a scene and report its speed and checksum", "SCENE", defineRun},
	{"plan", "Show a scene's tiers, access, conflicts and fused runs", "SCENE", definePlan},
	{"inspect", "Check a scene, table, snapshot or mod and show what it holds", "FILE", defineInspect},
	{"diff", "Show how the worlds of two snapshots or scenes differ", "A B", defineDiff},
	{"cpu", "Show the CPU's features and the kernel level chosen", "", defineCPU},
}

// A usageError is a wrong call, as opposed to a failure.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// An exitError gives a call its own status, after a message unless err is nil.
type exitError struct {
	status int
	err    error
}

func (e exitError) Error() string { return fmt.Sprint(e.err) }

func main() {
	// Left alone, the collector lets garbage double the heap, whatever the limit.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(memory.Ceiling()/10*9, 64<<20))
	}
	os.Exit(execute(os.Args[1:], os.Stdout, os.Stderr))
}

// execute carries out a call and returns the exit status.
func execute(args []string, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		printUsage(stderr)
		return 2
	}
	// The buffer remembers a failed write, so that no print needs checking.
	out := bufio.NewWriter(stdout)
	c := &console{out, stderr}
	err := dispatch(c, args[0], args[1:])
	if flushErr := out.Flush(); err == nil {
		err = flushErr
	}
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		if exit.err != nil {
			c.notef("%v", err)
		}
		return exit.status
	}
	c.notef("%v", err)
	if errors.As(err, new(usageError)) {
		fmt.Fprintln(stderr, `Run "swath help" for usage.`)
		return 2
	}
	return 1
}

func dispatch(c *console, name string, args []string) error {
	switch name {
	case "version", "--version", "-version":
		if len(args) > 0 {
			return usagef("%s takes no arguments", name)
		}
		fmt.Fprintf(c.out, "swath %s %s %s/%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return nil
	case "help", "--help", "-help", "-h":
		if len(args) == 0 || args[0] == "help" || args[0] == "version" || strings.HasPrefix(args[0], "-") {
			printUsage(c.out)
			return nil
		}
		name, args = args[0], []string{"--help"}
	}
	names := []string{"help", "version"}
	for _, cmd := range commands {
		if cmd.name == name {
			return cmd.call(c, args)
		}
		names = append(names, cmd.name)
	}
	switch _, notAScene := scene.FormatOf(name); {
	case notAScene == nil:
		return usagef("unknown command %q; did you mean %q?", name, "run "+name)
	case strings.HasPrefix(name, "-"):
		return usagef("expected a command before the flag %s%s", name, suggest.Hint(name, []string{"--help", "--version"}))
	}
	return usagef("unknown command %q%s", name, suggest.Hint(name, names))
}

func (cmd command) call(c *console, args []string) error {
	flags := pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)
	flags.SortFlags = false
	act := cmd.define(flags)
	help := flags.BoolP("help", "h", false, "show this help")
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	if *help {
		fmt.Fprintf(c.out, "Usage: swath %s [flags]\n\n%s.\n\nFlags:\n", cmd.synopsis(), cmd.summary)
		return printFlags(c, flags)
	}
	operands := len(strings.Fields(cmd.operand))
	switch extra := flags.Args()[min(operands, flags.NArg()):]; {
	case flags.NArg() < operands && operands == 2:
		return usagef("%s needs two files, as in: swath %[1]s a.swath b.swath", cmd.name)
	case flags.NArg() < operands:
		return usagef("%s needs a scene file, as in: swath %[1]s fountain.json", cmd.name)
	case len(extra) == 0:
		return act(c, flags.Arg(0))
	case extra[0] == "true" || extra[0] == "false":
		return usagef("unexpected argument %q; a switch takes its value after \"=\", as in --fuse=false", extra[0])
	default:
		return usagef("unexpected argument %q", extra[0])
	}
}

func (cmd command) synopsis() string { return strings.TrimSpace(cmd.name + " " + cmd.operand) }

func printUsage(w io.Writer) {
	fmt.Fprint(w, "Swath runs scenes of moving entities on SIMD kernels.\n\nUsage:\n")
	for _, cmd := range commands {
		fmt.Fprintf(w, "  swath %-14s %s\n", cmd.synopsis(), cmd.summary)
	}
	fmt.Fprintf(w, "  swath %-14s %s\n", "help COMMAND", "Show a command's flags")
	fmt.Fprintf(w, "  swath %-14s %s\n", "--version", "Show the version")
}

// release is set by the linker in "make dist". "go install" records the version by itself.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
