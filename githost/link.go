package githost

import "io/fs"

// ReadLink implements fs.ReadLinkFS. Git keeps a link's target as its content.
func (s *Snapshot) ReadLink(name string) (string, error) {
	entry, err := s.Entry(name)
	if err == nil && entry.FileMode()&fs.ModeSymlink == 0 {
		err = fs.ErrInvalid
	}
	var target []byte
	if err == nil {
		target, err = s.read(entry)
	}
	if err != nil {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: err}
	}
	return string(target), nil
}

// Lstat implements fs.ReadLinkFS. Stat follows no link either.
func (s *Snapshot) Lstat(name string) (fs.FileInfo, error) { return s.Stat(name) }
