package layers

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

const (
	// maxEntries keeps the memory for one image below a few hundred megabytes.
	maxEntries = 200_000
	// maxName and maxLinks are Linux's own limits.
	maxName  = 4096
	maxLinks = 40

	opaqueWhiteout = WhiteoutPrefix + WhiteoutPrefix + ".opq"
)

// File is an entry of a Tree.
type File struct {
	// Path is absolute, and leads through no link.
	Path string
	Mode fs.FileMode
	// Target is set for a link.
	Target string
	// Content is set for a regular file. It can be read until the Tree is closed.
	Content *io.SectionReader
}

// Tree is the file system that an image's layers add up to. It downloads a layer only when a question reaches down to
// it, so a file in the top layer costs no base layer.
type Tree struct {
	// Config tells how the image starts its program.
	Config v1.Config

	image       v1.Image
	windows     bool
	maxFileSize int64
	// descriptors and loaded both begin with the top layer.
	descriptors []v1.Descriptor
	loaded      []*layer

	// spool holds the content of the loaded layers' files, one after another.
	spool   *os.File
	spooled int64
	entries int
}

// layer holds the entries of one layer by their absolute paths.
type layer struct {
	files map[string]*File
	// deleted paths are gone from the lower layers, and so is all that lies in an opaque folder.
	deleted, opaque map[string]bool
}

// Open returns the files of an image. In one for Windows, each path is a WindowsName.
func Open(image v1.Image, maxFileSize int64) (*Tree, error) {
	manifest, err := image.Manifest()
	if err != nil {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	t := &Tree{Config: config.Config, image: image, windows: config.OS == "windows", maxFileSize: maxFileSize}
	for _, descriptor := range slices.Backward(manifest.Layers) {
		if !IsForeign(descriptor) {
			t.descriptors = append(t.descriptors, descriptor)
		} else if !t.windows {
			return nil, fmt.Errorf("layer %s lies outside the registry, which only Windows' own layers may", descriptor.Digest)
		}
	}
	t.spool, err = os.CreateTemp("", "image-layers-")
	return t, err
}

// Close removes what was downloaded.
func (t *Tree) Close() error {
	return errors.Join(t.spool.Close(), os.Remove(t.spool.Name()))
}

// Resolve returns the file at an absolute path, or nil if there is none. It follows links as a container would.
func (t *Tree) Resolve(name string) (*File, error) {
	root := &File{Path: "/", Mode: fs.ModeDir}
	current, rest, links := root, strings.Split(name, "/"), 0
	for len(rest) > 0 {
		if !current.Mode.IsDir() {
			return nil, nil
		}
		next, err := t.Lookup(path.Join(current.Path, rest[0]))
		if next == nil {
			return nil, err
		}
		rest = rest[1:]
		if next.Mode&fs.ModeSymlink == 0 {
			current = next
			continue
		}
		if links++; links > maxLinks {
			return nil, nil
		}
		rest = append(strings.Split(next.Target, "/"), rest...)
		if path.IsAbs(next.Target) {
			current = root
		}
	}
	return current, nil
}

// Lookup is Resolve for a clean path, and follows no link.
func (t *Tree) Lookup(name string) (*File, error) {
	if name == "/" {
		return &File{Path: name, Mode: fs.ModeDir}, nil
	}
	for i := range t.descriptors {
		if err := t.load(i); err != nil {
			return nil, err
		}
		if file, decided := t.loaded[i].lookup(name); decided {
			return file, nil
		}
	}
	return nil, nil
}

// lookup says whether the layer has the last word on a path, because it holds it or hides what lower layers hold.
func (l *layer) lookup(name string) (file *File, decided bool) {
	hidden := l.deleted[name] || l.opaque["/"]
	for dir := path.Dir(name); dir != "/"; dir = path.Dir(dir) {
		if parent := l.files[dir]; parent != nil && !parent.Mode.IsDir() {
			return nil, true
		}
		hidden = hidden || l.deleted[dir] || l.opaque[dir]
	}
	file = l.files[name]
	return file, file != nil || hidden
}

// All returns every file, and each folder before what it holds.
func (t *Tree) All() ([]*File, error) {
	visible := map[string]*File{}
	for i := range t.descriptors {
		if err := t.load(i); err != nil {
			return nil, err
		}
		for name := range t.loaded[i].files {
			file, err := t.Lookup(name)
			if err != nil {
				return nil, err
			}
			if file != nil {
				visible[name] = file
			}
		}
	}
	return slices.SortedFunc(maps.Values(visible), func(a, b *File) int { return strings.Compare(a.Path, b.Path) }), nil
}

// load downloads a layer once. The ones above it have been loaded before.
func (t *Tree) load(i int) error {
	if i < len(t.loaded) {
		return nil
	}
	l := &layer{files: map[string]*File{}, deleted: map[string]bool{}, opaque: map[string]bool{}}
	if err := Read(t.image, t.descriptors[i], t.maxFileSize, func(header *tar.Header, content io.Reader) error {
		return t.add(l, header, content)
	}); err != nil {
		return err
	}
	t.loaded = append(t.loaded, l)
	return nil
}

func (t *Tree) add(l *layer, header *tar.Header, content io.Reader) error {
	if len(header.Name) > maxName || len(header.Linkname) > maxName {
		return TooLarge("the name of a file", maxName)
	}
	name := t.clean(header.Name)
	// An archive need not list a file's folders.
	for dir := path.Dir(name); dir != "/" && l.files[dir] == nil; dir = path.Dir(dir) {
		l.files[dir] = &File{Path: dir, Mode: fs.ModeDir | 0o755}
		t.entries++
	}
	if t.entries++; t.entries > maxEntries {
		return fmt.Errorf("the image exceeds the limit of %d files", maxEntries)
	}

	file := &File{Path: name, Mode: header.FileInfo().Mode(), Target: header.Linkname}
	switch base := path.Base(name); {
	case name == "/":
		return nil
	case base == opaqueWhiteout:
		l.opaque[path.Dir(name)] = true
		return nil
	case strings.HasPrefix(base, WhiteoutPrefix):
		l.deleted[path.Join(path.Dir(name), strings.TrimPrefix(base, WhiteoutPrefix))] = true
		return nil
	case header.Typeflag == tar.TypeLink:
		file.Mode = fs.ModeIrregular // It stays so if the layer lacks the original.
		if original := l.files[t.clean(header.Linkname)]; original != nil && original.Content != nil {
			file.Mode, file.Content = original.Mode, original.Content
		}
	case file.Mode.IsRegular():
		var err error
		if file.Content, err = t.keep(content, header.Size); err != nil {
			return err
		}
	}
	l.files[name] = file
	return nil
}

func (t *Tree) clean(name string) string {
	if t.windows {
		return WindowsName(name)
	}
	return path.Clean("/" + name)
}

func (t *Tree) keep(content io.Reader, size int64) (*io.SectionReader, error) {
	if limit := layerFactor * t.maxFileSize; size > limit-t.spooled {
		return nil, TooLarge("the unpacked image", limit)
	}
	section := io.NewSectionReader(t.spool, t.spooled, size)
	_, err := io.CopyN(io.NewOffsetWriter(t.spool, t.spooled), content, size)
	t.spooled += size
	return section, err
}
