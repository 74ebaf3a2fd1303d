//go:build !unix

package platform

import "os"

// TryLock locks nothing here, so sandboxes must not fill the cache at the same time.
func TryLock(*os.File) error { return nil }
