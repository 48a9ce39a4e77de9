package snapshot

import "slices"

// version returns the earliest version of the format that can hold the world.
func (s *saver) version() int {
	if s.sharing.Any() || slices.ContainsFunc(s.types, func(t savedType) bool { return t.needsVersion2() }) {
		return 2
	}
	return 1
}

// findSharing learns what the values have in common.
func (s *saver) findSharing() error {
	if !slices.ContainsFunc(s.types, func(t savedType) bool { return t.shape.Refers() }) {
		return nil
	}
	for i := range s.types {
		t := &s.types[i]
		for _, values := range t.values {
			if t.plan == nil {
				s.sharing.AddEncoded(t.shape, values)
			} else if err := s.sharing.Add(t.shape, values); err != nil {
				return t.refusal(err)
			}
		}
	}
	culprit, err := s.sharing.Settle()
	if err != nil {
		return s.types[slices.IndexFunc(s.types, func(t savedType) bool { return t.shape == culprit })].refusal(err)
	}
	return nil
}
