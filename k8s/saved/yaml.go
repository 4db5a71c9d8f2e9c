package saved

import (
	"bufio"
	"bytes"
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
	// itemStart is where in text the current item begins, once dash is known.
	itemStart int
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
		s.text = append(s.text, '\n')
		return s.endDocument()
	case s.inItems && s.startsItem(line):
		err = s.nextItem(line)
	case line[0] != ' ' && line[0] != '-':
		err = s.nextKey(line)
	case s.dash == nil:
		s.inItems = false
	}
	s.text = append(s.text, line...)
	return err
}

func (s *yamlSplitter) startsItem(line []byte) bool {
	if s.dash != nil {
		return startsWithWord(line, s.dash)
	}
	return startsWithWord(bytes.TrimLeft(line, " "), []byte("-"))
}

func (s *yamlSplitter) nextItem(line []byte) error {
	if s.dash == nil {
		s.dash = slices.Clone(line[:bytes.IndexByte(line, '-')+1])
	} else if err := s.endItem(); err != nil {
		return err
	}
	s.itemStart = len(s.text)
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
	text := s.text[s.itemStart:]
	item, ok := convertItem(text)
	if !ok {
		s.inItems, s.dash = false, nil
		return nil
	}
	s.text = append(s.text[:s.itemStart], bytes.Repeat(lineBreak, bytes.Count(text, lineBreak))...)
	return s.document.addItem(item)
}

func (s *yamlSplitter) endItems() error {
	var err error
	if s.dash != nil {
		err = s.endItem()
	}
	s.inItems, s.dash = false, nil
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
