package ir

import "slices"

// RemoveDeadCode removes the values, locals and branches that nothing needs.
func RemoveDeadCode(k *Kernel) {
	for removed := true; removed; {
		used, read := make(map[*Value]bool), make(map[*Root]bool)
		for s := range Walk(k.Body) {
			for _, v := range Uses(s) {
				used[v] = true
			}
			if _, isStore := s.(*Store); !isStore {
				read[PlaceOf(s).Root] = true
			}
		}
		k.Implied = slices.DeleteFunc(k.Implied, func(root *Root) bool { return !read[root] })
		removed = sweep(&k.Body, used, read)
	}
}

func sweep(list *[]Stmt, used map[*Value]bool, read map[*Root]bool) (removed bool) {
	before := len(*list)
	*list = slices.DeleteFunc(*list, func(s Stmt) bool {
		for _, inner := range lists(s) {
			removed = sweep(inner, used, read) || removed
		}
		switch s := s.(type) {
		case *Value:
			return !used[s] && !s.MayPanic()
		case *Declare:
			return !read[s.Root]
		case *Store:
			return s.Place.Root.Role == Local && !read[s.Place.Root]
		case *If:
			return len(s.Then)+len(s.Else) == 0
		}
		return false
	})
	return removed || len(*list) < before
}
