package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
)

func TestEncodingAppliesToTablesAndNotToTheirScene(t *testing.T) {
	table := file(t, "t.csv", "name\n\x8dava")
	status, _, stderr := swath(t, "inspect", table)
	check.Equal(t, "status", status, 1)
	check.Error(t, errors.New(stderr), "t.csv:2:1: invalid UTF-8", "--encoding")

	in, out := filepath.Join(filepath.Dir(table), "s.json"), filepath.Join(t.TempDir(), "out.json")
	check.OK(t, os.WriteFile(in, []byte(`{"entities": [{"name": "é"}], "tables": ["t.csv"]}`), 0o666))
	object(t, "run", in, "--encoding", "windows-1250", "--out", out)
	saved, err := os.ReadFile(out)
	check.OK(t, err)
	if !strings.Contains(string(saved), "Ťava") || !strings.Contains(string(saved), "é") {
		t.Errorf("saved %q", saved)
	}
}
