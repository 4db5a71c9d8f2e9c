package podspec

// Name is a setting without its value.
type Name struct{ Container, Field string }

// Differing names the settings that the two have different values for, or that only one has.
func (s Settings) Differing(other Settings) (names []Name) {
	values := func(settings Settings) map[Name]string {
		byName := map[Name]string{}
		for _, setting := range settings.List() {
			// A container may set one variable twice.
			byName[Name{setting.Container, setting.Field}] += setting.Value + settingSeparator
		}
		return byName
	}
	own, theirs := values(s), values(other)
	for _, setting := range append(s.List(), other.List()...) {
		if name := (Name{setting.Container, setting.Field}); own[name] != theirs[name] {
			names, own[name] = append(names, name), theirs[name]
		}
	}
	return names
}
