package front

import (
	"fmt"
	"go/token"
)

// An Error is code that cannot be compiled.
type Error struct {
	Position token.Position
	Message  string
}

func (e *Error) Error() string { return fmt.Sprintf("%v: %s", e.Position, e.Message) }

// refuse abandons the kernel because of a construct outside the language.
func (f *frame) refuse(at token.Pos, construct, instead string) {
	f.fail(at, fmt.Sprintf("a kernel cannot use %s; %s", construct, instead))
}

// fail abandons the kernel. The error's position is in the kernel's own
// package, where its author can act.
func (f *frame) fail(at token.Pos, message string) {
	fset, own := f.program.fset, f
	position := fset.Position(at)
	for own.fn.pkg != f.program.root {
		own, at = own.caller, own.calledAt
	}
	if own != f {
		message += fmt.Sprintf("\n\tin %s, at %v", f.fn.name, position)
	}
	for ; own.caller != nil; own = own.caller {
		message += fmt.Sprintf("\n\t%s is called at %v", own.fn.name, fset.Position(own.calledAt))
	}
	panic(&Error{fset.Position(at), message})
}
