package ir

import "slices"

// RemoveBreaks turns an early exit into a branch where it can: the rest of the
// list moves into the side that stays. A branch needs one mask, while a block
// needs one for each way out.
func RemoveBreaks(k *Kernel) { k.Body = restructure(k.Body) }

func restructure(list []Stmt) (result []Stmt) {
	for _, s := range list {
		for _, inner := range lists(s) {
			*inner = restructure(*inner)
		}
		block, ok := s.(*Block)
		if ok && !block.Loops {
			if block.Body = dropBreaks(block.Body, block); !Leaves(block.Body, block) {
				result = append(result, block.Body...)
				continue
			}
		}
		result = append(result, s)
	}
	return result
}

// dropBreaks rewrites a list whose end is the end of block.
func dropBreaks(list []Stmt, block *Block) []Stmt {
	for i, s := range list {
		switch s := s.(type) {
		case *Break:
			if s.Out == block {
				return list[:i]
			}
		case *If:
			switch rest := list[i+1:]; {
			case len(rest) == 0:
			case !Leaves(list[i:i+1], block):
				continue
			case Ends(s.Then):
				s.Else = slices.Concat(s.Else, rest)
			case Ends(s.Else):
				s.Then = slices.Concat(s.Then, rest)
			default:
				continue
			}
			s.Then, s.Else = dropBreaks(s.Then, block), dropBreaks(s.Else, block)
			return list[:i+1]
		}
	}
	return list
}
