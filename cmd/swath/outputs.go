package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/swath-ecs/swath/internal/safefile"
	"github.com/swath-ecs/swath/internal/tabular"
	"github.com/swath-ecs/swath/scene"
)

// outputs are the files that a run writes.
//
// Their periods count the scene's frames, not the run's, so that a resumed run
// keeps the beat.
type outputs struct {
	path       string // of the saved scene
	format     scene.Format
	checkpoint int64 // the frames between saves, or zero
	record     string
	every      int64
	pictures   pictures

	scene    *scene.Scene
	recorder recorder
	saved    bool
	savedAt  uint64 // the frame
}

func (o *outputs) define(flags *pflag.FlagSet) {
	o.every = 1
	flags.StringVar(&o.path, "out", "", "save the final scene to this .json, .csv or .swath `FILE`")
	countVar(flags, &o.checkpoint, "checkpoint-every", 1, math.MaxInt64, "also save to --out every so many frames")
	flags.StringVar(&o.record, "record", "", "write every entity's trajectory to this .csv or .parquet `FILE`")
	countVar(flags, &o.every, "every", 1, math.MaxInt64, "record every so many frames")
	o.pictures.define(flags)
}

// check finds what can be found wrong before the scene at input is loaded.
func (o *outputs) check(flags *pflag.FlagSet, input string) (err error) {
	if flags.Changed("out") {
		if o.format, err = scene.FormatOf(o.path); err != nil {
			return usagef("--out %v", err)
		}
	}
	switch _, formatErr := tabular.FormatOf(o.record); {
	case flags.Changed("record") && formatErr != nil:
		return usagef("--record %q: a recording is a .csv file or a .parquet file", o.record)
	case flags.Changed("every") && o.record == "":
		return usagef("--every needs --record; to save every so many frames, use --checkpoint-every")
	case o.checkpoint > 0 && o.path == "":
		return usagef("--checkpoint-every needs --out, the file to save to")
	case sameFile(o.record, input):
		return usagef("--record %s would overwrite the scene; pick another name", o.record)
	case sameFile(o.record, o.path):
		return usagef("--record and --out are both %s; give each a file of its own", o.path)
	}
	if err := o.pictures.check(flags); err != nil {
		return err
	}
	for _, path := range []string{o.pictures.png, o.pictures.gif} {
		if sameFile(path, input) {
			return usagef("the picture %s would overwrite the scene; pick another name", path)
		}
	}
	for _, path := range []string{o.path, o.record, o.pictures.png, o.pictures.gif} {
		if path != "" {
			if err := safefile.Check(path); err != nil {
				return err
			}
		}
	}
	return nil
}

func sameFile(a, b string) bool { return a != "" && b != "" && safefile.Same(a, b) }

// protect refuses to overwrite an input that a saved scene could not stand in for.
func (o *outputs) protect(source scene.Source, input string) error {
	for _, table := range source.Tables {
		if sameFile(o.path, table) || sameFile(o.record, table) || sameFile(o.pictures.png, table) || sameFile(o.pictures.gif, table) {
			return usagef("the scene reads %s, which would be overwritten; pick another name", table)
		}
	}
	var lost string
	switch {
	case !sameFile(o.path, input):
		return nil
	case source.Format != o.format:
		lost = "its format"
	case source.Format == scene.CSV:
		lost = "whatever else the table holds"
	case source.Spawned > 0:
		lost = "its spawn groups"
	case len(source.Tables) > 0:
		lost = "its list of tables"
	default:
		return nil
	}
	return usagef("--out %s would overwrite the scene and lose %s; pick another name", o.path, lost)
}

// rehearse finds out before the run whether a text file can hold what a richer
// format has brought, such as the components of mods or an entity with none.
func (o *outputs) rehearse(sc *scene.Scene) error {
	richer := sc.Source.Format == scene.Snapshot || sc.Source.Format == scene.JSON && o.format == scene.CSV
	if o.path == "" || o.format == scene.Snapshot || !richer {
		return nil
	}
	if err := sc.Save(io.Discard, o.format); err != nil {
		what := "scene"
		if sc.Source.Format == scene.Snapshot {
			what = "snapshot"
		}
		return fmt.Errorf("--out %s cannot hold this %s, but a .swath file can: %w", o.path, what, err)
	}
	return nil
}

// begin starts the recording, with the frame that the scene is at.
func (o *outputs) begin(sc *scene.Scene, input string) (err error) {
	o.scene = sc
	if err := o.protect(sc.Source, input); err != nil || o.record == "" {
		return err
	}
	if o.recorder, err = newRecorder(o.record, sc); err != nil || !o.due(o.every) {
		return err
	}
	if err = o.recorder.Record(); err != nil {
		o.recorder.Close()
	}
	return err
}

func (o *outputs) due(period int64) bool { return period > 0 && o.scene.Frame()%uint64(period) == 0 }

// untilDue returns the number of frames after which afterFrame has work to do.
func (o *outputs) untilDue() int64 {
	until := func(period int64) int64 { return period - int64(o.scene.Frame()%uint64(period)) }
	n := o.pictures.untilDue()
	if o.checkpoint > 0 {
		n = min(n, until(o.checkpoint))
	}
	if o.recorder != nil {
		n = min(n, until(o.every))
	}
	return n
}

// A recordingError leaves the scene fit to be saved.
type recordingError struct{ error }

func (o *outputs) afterFrame(last bool) error {
	if err := o.pictures.look(last); err != nil {
		return err
	}
	checkpoint := o.due(o.checkpoint) && !last
	if o.recorder != nil {
		var err error
		if o.due(o.every) {
			err = o.recorder.Record()
		}
		if err == nil && checkpoint {
			err = o.recorder.Flush() // so that it reaches as far as the checkpoint
		}
		if err != nil {
			return recordingError{err}
		}
	}
	if checkpoint {
		return o.save()
	}
	return nil
}

func (o *outputs) save() error {
	err := o.scene.SaveFile(o.path)
	if err == nil {
		o.saved, o.savedAt = true, o.scene.Frame()
		return nil
	}
	err = fmt.Errorf("not saved at frame %d: %w", o.scene.Frame(), err)
	if _, inScene := errors.AsType[*scene.Error](err); !inScene || o.format == scene.Snapshot {
		return err
	}
	// A snapshot holds what text cannot, such as a NaN.
	path := o.sparePath()
	if spareErr := o.scene.SaveFile(path); spareErr != nil {
		return fmt.Errorf("%w; nor as a snapshot: %w", err, spareErr)
	}
	return fmt.Errorf("%w; saved as the snapshot %s instead", err, path)
}

// sparePath returns an unused name for a snapshot of this frame, beside the saved scene.
func (o *outputs) sparePath() string {
	stem := fmt.Sprintf("%s-%d", strings.TrimSuffix(o.path, filepath.Ext(o.path)), o.scene.Frame())
	path := stem + ".swath"
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = fmt.Sprintf("%s-%d.swath", stem, n)
	}
}

// end closes the recording and saves the scene, unless the run's error has left
// that unfit. It returns the run's error or else its own.
func (o *outputs) end(c *console, runErr error) error {
	var recordErr error
	if failed, ok := errors.AsType[recordingError](runErr); ok {
		recordErr, runErr = failed, nil
	}
	if o.recorder != nil {
		recordErr = cmp.Or(recordErr, o.recorder.Close())
	}
	if runErr == nil {
		if o.path != "" {
			if runErr = o.save(); runErr == nil && o.format == scene.CSV {
				o.noteLosses(c)
			}
		}
		runErr = cmp.Or(runErr, o.pictures.write())
	}
	if runErr == nil && recordErr != nil {
		runErr = fmt.Errorf("recording stopped at frame %d: %w", o.scene.Frame(), recordErr)
	}
	if runErr != nil && o.saved {
		return fmt.Errorf("%w; %s holds frame %d", runErr, o.path, o.savedAt)
	}
	return runErr
}
