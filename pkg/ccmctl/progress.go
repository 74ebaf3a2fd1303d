package ccmctl

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// progress keeps one line on stderr up to date. It prints nothing unless stderr is a terminal, so logs stay clean.
type progress struct {
	terminal io.Writer
	width    int
	shown    time.Time
}

func newProgress(cmd *cobra.Command) *progress {
	file, ok := cmd.ErrOrStderr().(*os.File)
	if !ok {
		return &progress{}
	}
	width, _, err := term.GetSize(int(file.Fd())) // #nosec G115 -- a file descriptor fits.
	if err != nil || width < 2 {
		return &progress{}
	}
	// A line that fills the last column would wrap.
	return &progress{terminal: file, width: width - 1}
}

// show replaces the line.
func (p *progress) show(format string, args ...any) {
	if p.terminal != nil {
		_, _ = fmt.Fprintf(p.terminal, "\r%-*.*s\r", p.width, p.width, escape(fmt.Sprintf(format, args...)))
		p.shown = time.Now()
	}
}

// count is show for a counter that moves faster than anyone can read. It skips most of the calls.
func (p *progress) count(format string, args ...any) {
	if time.Since(p.shown) > 100*time.Millisecond {
		p.show(format, args...)
	}
}

// clear blanks the line. Call it before anything else is printed.
func (p *progress) clear() {
	p.show("")
}
