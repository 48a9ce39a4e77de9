//go:build !unix

package main

import "os"

func noticeSignals() []os.Signal { return nil }

func outliveReaders() {}
