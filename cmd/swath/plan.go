package main

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

func definePlan(flags *pflag.FlagSet) action {
	var s setup
	asJSON := flags.Bool("json", false, "print the plan as one JSON object")
	s.define(flags)
	s.loader.SkipSpawn = true
	return func(c *console, path string) error {
		_, sched, err := s.open(c, path)
		if err != nil {
			return err
		}
		defer sched.Close()
		if *asJSON {
			return c.printJSON(sched.Plan())
		}
		fmt.Fprintln(c.out, strings.TrimRight(sched.Plan().String(), "\n"))
		return nil
	}
}
