package saved

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"slices"
)

// yamlSplitter cuts a YAML stream into documents, and a list into items, by its lines.
// The parser needs some fifty times the size of what it is given, so it is given one item at a time.
// An item that does not stand alone is left, with all that follow it, to be parsed with its document.
type yamlSplitter struct {
	loader   *loader
	document *document
	// text is the document so far. Items that are done with are blank lines, which keeps line numbers right.
	text        []byte
	linesBefore int
	// keys are the top-level keys so far.
	keys map[string]bool

	inItems bool
	// dash is what starts an item: the list's indentation and a "-".
	dash []byte
	// item is the current one, once dash is known. Those before it reach text or the document through converting.
	item       []byte
	converting pipeline
	// entangled is set once an item of this list did not stand alone.
	entangled bool
}

func (l *loader) readYAML(text *bufio.Reader) error {
	s := &yamlSplitter{loader: l, document: l.newDocument(), keys: map[string]bool{}}
	var line []byte
	for {
		piece, err := text.ReadSlice('\n')
		line = append(line, piece...)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil && !isEOF(err) {
			return err
		}
		if err := s.addLine(line); err != nil {
			return err
		}
		if err != nil {
			return s.endDocument()
		}
		line = line[:0]
	}
}

func (s *yamlSplitter) addLine(line []byte) error {
	var err error
	switch {
	case isBlank(line):
	case line[0] == '%' && len(s.keys) == 0:
		// A directive belongs to the document after it, and says nothing that the converter needs.
		line = lineBreak
	case startsWithWord(line, []byte("---")):
		err = s.endDocument()
	case startsWithWord(line, []byte("...")):
		if err := s.endItems(); err != nil {
			return err
		}
		s.text = append(s.text, '\n')
		return s.endDocument()
	case s.inItems && s.startsItem(line):
		err = s.nextItem(line)
	case line[0] != ' ' && line[0] != '-':
		err = s.nextKey(line)
	case s.dash == nil:
		s.inItems = false
	}
	if s.dash != nil {
		s.item = append(s.item, line...)
	} else {
		s.text = append(s.text, line...)
	}
	return err
}

func (s *yamlSplitter) startsItem(line []byte) bool {
	if s.dash != nil {
		return startsWithWord(line, s.dash)
	}
	return startsWithWord(bytes.TrimLeft(line, " "), []byte("-"))
}

func (s *yamlSplitter) nextItem(line []byte) error {
	if s.dash != nil {
		return s.endItem()
	}
	s.dash = slices.Clone(line[:bytes.IndexByte(line, '-')+1])
	return nil
}

func (s *yamlSplitter) nextKey(line []byte) error {
	if err := s.endItems(); err != nil {
		return err
	}
	key, value, found := bytes.Cut(line, []byte(":"))
	if !found || line[0] == '{' {
		return nil
	}
	// `kubectl get -o yaml >> file` starts a second document with no "---", and the parser would keep only the last.
	if s.keys[string(key)] {
		if err := s.endDocument(); err != nil {
			return err
		}
	}
	s.keys[string(key)] = true
	s.inItems = string(key) == "items" && isBlank(value)
	return nil
}

func (s *yamlSplitter) endItem() error {
	text := slices.Clone(s.item)
	s.item = s.item[:0]
	return s.converting.add(len(text), func() finish {
		item, standsAlone := convertItem(text)
		return func() error {
			if s.entangled = s.entangled || !standsAlone; s.entangled {
				s.text = append(s.text, text...)
				return nil
			}
			s.text = append(s.text, bytes.Repeat(lineBreak, bytes.Count(text, lineBreak))...)
			return s.document.addItem(item)
		}
	})
}

func (s *yamlSplitter) endItems() error {
	var err error
	if s.dash != nil {
		err = cmp.Or(s.endItem(), s.converting.flush())
	}
	s.inItems, s.dash, s.entangled = false, nil, false
	return err
}

func (s *yamlSplitter) endDocument() error {
	if err := s.endItems(); err != nil {
		return err
	}
	if len(s.keys) == 0 && hasTrailingText(s.text) {
		return unusable("it is not valid JSON or YAML from line %d", s.linesBefore+1)
	}
	converted, err := convertDocument(s.text, s.linesBefore)
	if err != nil {
		return err
	}
	if string(converted) != "null" {
		if err := s.document.read(decoderOf(converted)); err != nil {
			return jsonSyntaxError(err)
		}
	}
	s.linesBefore += bytes.Count(s.text, lineBreak)
	s.document, s.text = s.loader.newDocument(), s.text[:0]
	clear(s.keys)
	return nil
}

func isBlank(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#'
}

func startsWithWord(line, word []byte) bool {
	rest, found := bytes.CutPrefix(line, word)
	return found && (len(rest) == 0 || bytes.ContainsAny(rest[:1], " \t\r\n"))
}
