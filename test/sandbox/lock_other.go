//go:build !unix

package sandbox

import "os"

// tryLock locks nothing here, so sandboxes must not fill the cache at the same time.
func tryLock(*os.File) error { return nil }
